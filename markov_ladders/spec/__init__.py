"""What a game is: a board and its rules, each checked once, when it is made."""
