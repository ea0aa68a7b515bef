"""The only code that knows the search indexes."""
