"""What surrounds the program: git, processes, locks, the terminal and the paths of a project.

Each of these has traps, such as a link under `.synapse` or a program that a repository names. They
are met once here, so that no other folder has to know of them. So are the ways in which Windows
and macOS differ from Linux.
"""
