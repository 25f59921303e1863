"""Finds the places in the kept text that match a phrase, a wildcard or a pattern in CQL."""
