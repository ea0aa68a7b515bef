"""What queries need to know of C#."""

from synapse.languages.conventions import Conventions


class CSharpConventions(Conventions):
    """A constructor is named as its class."""

    constructors_take_type_name = True


CONVENTIONS = {"csharp": CSharpConventions()}
