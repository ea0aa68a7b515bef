import pytest

BODIES = {
    "parse": "fields = text.split(',')\n    pairs = [f.split('=') for f in fields]\n"
    "    return dict(pairs, n={})",
    "mean": "total = 0\n    for value in text:\n        total += value * 2\n"
    "    return total / len(text) + {}",
    "greet": "with open(text) as file:\n        name = file.read().title()\n"
    "    print('hello', name, {})",
}


@pytest.fixture
def code():
    """A module of functions, each given as `name=(body, revision)`."""

    def module(**functions):
        parts = (f"def {n}(text):\n    {BODIES[b].format(v)}\n" for n, (b, v) in functions.items())
        return "\n\n".join(parts)

    return module
