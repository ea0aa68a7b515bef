"""A map of a project as one HTML file: `atlas` gathers what it shows, and `page` writes it.

The file holds its data, style and scripts, so it needs no server, loads nothing from the network,
and can be sent to someone who does not have Synapse. The scripts are in `assets/`.
"""
