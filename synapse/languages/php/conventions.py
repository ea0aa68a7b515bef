"""What queries need to know of PHP."""

from synapse.languages.conventions import Conventions


class PhpConventions(Conventions):
    """Magic methods run unnamed."""

    constructor_names = ("__construct",)
    override_parameters = "at-least"


CONVENTIONS = {"php": PhpConventions()}
