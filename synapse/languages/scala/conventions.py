"""What queries need to know of Scala."""

from synapse.languages.conventions import Conventions


class ScalaConventions(Conventions):
    """A secondary constructor is named as its class."""

    constructors_take_type_name = True


CONVENTIONS = {"scala": ScalaConventions()}
