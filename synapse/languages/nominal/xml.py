"""Maven's and MSBuild's files are XML."""

from xml.etree import ElementTree


def read_xml(text: str) -> ElementTree.Element:
    """The root element, with no namespaces in the tags. Raises `ValueError` if it is malformed."""
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(f"not well-formed XML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
