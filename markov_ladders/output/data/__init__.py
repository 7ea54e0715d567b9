"""Answers for other programs: JSON, CSV and exported matrices."""
