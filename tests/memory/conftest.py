import pytest

from tests.memory.shop import noted


@pytest.fixture
def shop(project):
    return noted(project)
