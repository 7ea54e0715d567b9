"""What is said, as blocks that any renderer can lay out."""
