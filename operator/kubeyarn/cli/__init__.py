"""The `kubeyarn` command. main.py and commands.py declare the subcommands, and the other modules do their work."""
