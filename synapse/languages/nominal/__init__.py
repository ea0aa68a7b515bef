"""What C# and the JVM's languages share: namespaces that span files, and overloads.

They are *nominal*: a value has the members of the type that it is declared with. So one set of
rules serves them all, and a `Dialect` holds the few facts in which they differ.

Reading a file starts in `walker.py`, which has the state. `code.py` reads bodies, and
`definitions.py` declares types and members under the keys that `vocabulary.py` explains. What a
file cannot know alone, such as the meaning of a name, it writes down as one of the `forms.py`.

`rules.py` evaluates those forms, with `names.py` for what a name means, `members.py` for what a
type has, and `overloads.py` for which method a call runs.
"""
