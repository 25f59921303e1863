"""The subcommands of `wordcompany`."""
