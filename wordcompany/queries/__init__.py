"""The queries of `Model`, one family a file, each beside its result types."""
