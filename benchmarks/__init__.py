"""markov-ladders beside its peers. docs/performance.md has the results."""
