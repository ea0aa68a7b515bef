"""A map of a project as one HTML file: `atlas` gathers what it shows, and `page` writes it."""
