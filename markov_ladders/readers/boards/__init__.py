"""Every form of board file, read into one `Draft`, so that all forms have one meaning."""
