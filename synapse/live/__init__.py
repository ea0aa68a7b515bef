"""What runs in the background of an open index."""
