"""What surrounds the program: git, processes, locks, the terminal and the paths of a project."""
