"""Answers about Markov chains, exact or with proven bounds. Nothing here has heard of a snake."""
