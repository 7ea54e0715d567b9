"""Absorbing Markov chains, solved exactly or with proven bounds. Nothing here knows of a game."""
