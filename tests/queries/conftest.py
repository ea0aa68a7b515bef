import pytest

from tests.conftest import Project


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """Gives the project of a fixture text, made once. Tests must leave it as it is."""
    made = {}

    def project_of(sources):
        if sources not in made:
            made[sources] = Project(tmp_path_factory.mktemp("indexed").resolve())
            made[sources].save(sources)
        return made[sources]

    yield project_of
    for project in made.values():
        project.index.close()
