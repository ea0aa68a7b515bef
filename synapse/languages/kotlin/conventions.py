"""What queries need to know of Kotlin."""

from synapse.languages.conventions import Conventions


class KotlinConventions(Conventions):
    """A secondary constructor is named as its class."""

    constructors_take_type_name = True


CONVENTIONS = {"kotlin": KotlinConventions()}
