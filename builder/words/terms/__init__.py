"""Finds terms of several words. They get rows beside their words, and take no count from them."""
