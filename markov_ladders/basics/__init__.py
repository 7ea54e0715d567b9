"""What every layer shares: errors, limits, numbers and progress."""
