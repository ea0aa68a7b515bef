"""What the walker of shell scripts leaves for their rules to work out."""

from synapse.facts.forms import Aim, Form, tags_of


class ShellForm(Form, frozen=True, tag=tags_of("shell")):
    """The base of the forms below."""


class Word(ShellForm, frozen=True):
    """The function `name`, or with a `$` the variable, as the file `origin` knows it.

    One that is `given_to` a command counts only if that is a function too: `retry 3 fetch`.
    """

    origin: str
    name: str
    given_to: str = ""

    def spelling(self) -> str:
        return self.name

    def aim(self) -> Aim:
        return Aim.FUNCTION
