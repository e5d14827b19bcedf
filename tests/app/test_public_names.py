"""What `help()` shows."""

import inspect
from functools import cached_property

import pytest

import rootunroot as ru
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.arrivals.calls.reading import Reading


def is_explained(thing):
    """A dataclass with no docstring of its own is given its signature."""
    text = inspect.getdoc(thing) or ""
    return len(text) > 10 and not text.startswith(f"{getattr(thing, '__name__', '')}(")


@pytest.mark.parametrize("name", ru.__all__)
def test_each_public_name_and_its_members_have_a_docstring(name):
    thing = getattr(ru, name)
    members = {
        f"{name}.{own}": member
        for own, member in (vars(thing).items() if inspect.isclass(thing) else ())
        if not own.startswith("_")
        and isinstance(member, type(is_explained) | property | cached_property)
    }
    assert [
        own for own, member in {name: thing, **members}.items() if not is_explained(member)
    ] == []


def test_read_arrivals_takes_and_explains_every_reading_option_and_filter():
    parameters = inspect.signature(ru.read_arrivals).parameters
    for name in (*Reading.model_fields, *Filters.model_fields):
        assert name in parameters
        assert name in ru.read_arrivals.__doc__
