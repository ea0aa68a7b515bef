"""Two functions that are unlike, and too long to be alike by chance."""

PARSE = """\
    fields = text.split(',')
    pairs = [f.split('=') for f in fields]
    return dict(pairs)
"""
MEAN = """\
    total = 0
    for value in text:
        total += value * 2
    return total / len(text)
"""


def function(name, body, indent=""):
    return "".join(indent + line for line in f"def {name}(text):\n{body}".splitlines(True))


A, B = function("a", PARSE), function("b", MEAN)
