"""What extractors say of a file, and the resolver reads."""
