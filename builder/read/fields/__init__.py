"""What is known about each document beside its text."""
