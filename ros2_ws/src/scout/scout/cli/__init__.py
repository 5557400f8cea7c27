"""The `scout` command, one file a subcommand."""
