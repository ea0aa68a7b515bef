"""Records, settings, errors and ids: what every other layer shares."""
