"""What queries need to know of C and C++."""

from synapse.languages.conventions import Conventions


class CppConventions(Conventions):
    """A constructor is named as its class."""

    constructors_take_type_name = True


CONVENTIONS = {"c": Conventions(), "cpp": CppConventions()}
