"""Answers as text, records, pictures and pages. The words come from a catalogue."""
