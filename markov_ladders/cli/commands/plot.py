"""`markov-ladders plot`."""
