"""Several pieces as one process, for when they are not independent."""
