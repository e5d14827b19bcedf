"""Errors whose message is meant for the user, and checks that raise them.

An error carries the setting that it is about. The message calls a setting by its library name,
either as its first word or in backticks, and each interface puts its own name there.
"""

import math
import re
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

_AMOUNT_RANGE = (1e-100, 1e100)  # An amount's square must fit in a float.
_MOST_LISTED_ANSWERS = 12


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and says what to do.

    Attributes:
        field: The argument or setting at fault, by its name in the library; or None.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field

    def worded(self, names: Mapping[str, str], quote: str = "") -> str:
        """The message, with each setting as `names` calls it: in `quote`, unless it comes first."""
        quoted = {name: f"{quote}{own}{quote}" for name, own in names.items()}
        message = re.sub(r"`(\w+)`", lambda found: quoted.get(found[1], found[0]), str(self))
        first_word, space, rest = message.partition(" ")
        if first_word == self.field and first_word in names:
            return names[first_word] + space + rest
        return message


class Question(InputError):
    """The file can be read in several ways, and only you can say which is meant.

    Attributes:
        question: The question alone.
        answers: Each reading's label, with the keywords of `read_arrivals` that choose it.
        field: The keyword that the first answer sets.
    """

    def __init__(self, question: str, answers: Mapping[str, Mapping[str, Any]]) -> None:
        self.question = question
        self.answers = {label: dict(keywords) for label, keywords in answers.items()}
        replies = {
            label: ", ".join(f"{name}={value!r}" for name, value in keywords.items())
            for label, keywords in self.answers.items()
        }
        names = (name for keywords in self.answers.values() for name in keywords)
        super().__init__(self.with_replies(replies), next(names, None))

    def with_replies(self, replies: Mapping[str, str]) -> str:
        """The question, and a line for each answer's label with what to type for it."""
        lines = [f"  {label}: {reply}" for label, reply in replies.items()]
        if len(lines) > _MOST_LISTED_ANSWERS:
            lines[_MOST_LISTED_ANSWERS - 1 : -1] = ["  ..."]
        return "\n".join([self.question, *lines])

    def __reduce__(self) -> tuple[type["Question"], tuple[object, ...]]:
        return type(self), (self.question, self.answers)


def is_number(value: object) -> bool:
    """Whether `value` is one finite real number. True and False are not."""
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; got {value!r}.", name)


def check_amount(name: str, value: float | str) -> None:
    if value == "auto":
        return
    if not (is_number(value) and float(value) > 0):
        raise InputError(f'{name} must be a positive number or "auto"; got {value!r}.', name)
    least, most = _AMOUNT_RANGE
    if not least < float(value) < most:
        raise InputError(f"{name} must lie between {least:g} and {most:g}; got {value!r}.", name)


def check_level(level: float) -> None:
    if not (is_number(level) and 0 < level < 1):
        raise InputError(f"level must lie between 0 and 1, such as 0.95; got {level!r}.", "level")
