import pytest

from tests.notes.shop import noted


@pytest.fixture
def shop(project):
    return noted(project)
