"""Fractions or balls: which to use, with how many bits, and what each piece of work costs."""
