"""Answers as text, records, pictures and pages. Words come from a catalogue, figures from queries."""
