"""An edit, and a run of the tests that it selects."""


def edit(project, sources):
    """Commit the sources, then edit each `41` in them."""
    project.write(sources)
    project.commit()
    paths = project.git("ls-files").splitlines()
    project.save({path: project.read(path).replace("41", "42") for path in paths})
    return project.index.changes(partners=False)


def run(project):
    return project.cli("changes", "--run", "--no-partners")
