"""Every form of a simulator's output, read into one `Evidence`."""
