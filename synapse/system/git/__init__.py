"""The only code that knows git: its folders and its command."""
