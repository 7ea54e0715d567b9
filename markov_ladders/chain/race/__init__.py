"""Independent walkers who move in turn, each with a distribution of their own."""
