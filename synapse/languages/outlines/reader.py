"""The reader of each format."""

from synapse.languages.outline import Outline
from synapse.languages.outlines import protobuf, rst, sql, toml

LANGUAGES = {
    "protobuf": Outline(protobuf.extract),
    "rst": Outline(rst.extract),
    "sql": Outline(sql.extract),
    "toml": Outline(toml.extract),
}
