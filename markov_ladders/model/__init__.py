"""The model builder: the one place that knows the rules. It turns them into chains."""
