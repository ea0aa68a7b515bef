"""Other programs' stores, and our own rows under older id schemes."""
