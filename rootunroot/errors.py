"""The error whose message is meant for the user, and checks that raise it."""

import math
from collections.abc import Collection
from numbers import Real


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and says what to do."""


def is_number(value: object) -> bool:
    """Whether `value` is one finite real number. True and False are not."""
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; got {value!r}.")


def check_amount(name: str, value: float | str) -> None:
    if value != "auto" and not (is_number(value) and float(value) > 0):
        raise InputError(f'{name} must be a positive number or "auto"; got {value!r}.')
    if value != "auto" and not 1e-100 < float(value) < 1e100:  # Its square must fit in a float.
        raise InputError(f"{name} must lie between 1e-100 and 1e100; got {value!r}.")


def check_level(level: float) -> None:
    if not (is_number(level) and 0 < level < 1):
        raise InputError(f"level must lie between 0 and 1, such as 0.95; got {level!r}.")
