"""What queries need to know of the formats that are only outlined."""

from synapse.languages.conventions import Conventions

CONVENTIONS = dict.fromkeys(("protobuf", "rst", "sql", "toml"), Conventions())
