"""The distribution of a first-passage time."""
