"""What queries need to know of Java."""

from synapse.languages.conventions import Conventions


class JavaConventions(Conventions):
    """A constructor is named as its class."""

    constructors_take_type_name = True


CONVENTIONS = {"java": JavaConventions()}
