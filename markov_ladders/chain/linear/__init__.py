"""Proven solutions of a chain's linear equations."""
