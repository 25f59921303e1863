"""What people touch: the HTTP service, the explorer page and the command."""
