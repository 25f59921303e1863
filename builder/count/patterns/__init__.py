"""Finds the wordings that say that X is a Y, or that two words are coordinated."""
