"""The reading options, which are the same on every command."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from rootunroot.arrivals.calls.filters import AXES, Filters
from rootunroot.arrivals.calls.reading import Reading

from .options import options_of
from .terminal import progress_bar

if TYPE_CHECKING:
    from rootunroot.analysis.review import Review, ReviewSettings
    from rootunroot.arrivals.arrivals import Arrivals
    from rootunroot.arrivals.calls.measures import Measures

Command = TypeVar("Command", bound=Callable[..., None])


_OPTIONS = [
    options_of(Reading),
    click.option("--axis", type=click.Choice(list(AXES)), help="[default: day]"),
    click.option("--group", metavar="COLUMN", help="Give a result for each value of this column."),
    options_of(Filters),
]


def reading_options(
    files_required: bool = True, without: Sequence[str] = ()
) -> Callable[[Command], Command]:
    files = click.argument(
        "files",
        nargs=-1,
        required=files_required,
        type=click.Path(path_type=Path),
        metavar="FILE..." if files_required else "[FILE...]",
    )

    def decorate(command: Command) -> Command:
        for decorator in reversed([files, *_OPTIONS]):
            command = decorator(command)
        parameters = command.__click_params__  # type: ignore[attr-defined]
        parameters[:] = [parameter for parameter in parameters if parameter.name not in without]
        return command

    return decorate


def read(files: Sequence[Path], options: dict[str, Any]) -> "Arrivals":
    from rootunroot.arrivals.read import read_arrivals

    with progress_bar():
        return read_arrivals(_sources(files), **options)


def open_measures(files: Sequence[Path], options: dict[str, Any]) -> "Measures":
    from rootunroot.arrivals.calls.measures import Measures
    from rootunroot.arrivals.read import with_tables

    reading, filters = Reading.picked_from(options), Filters.picked_from(options)
    with progress_bar():
        return with_tables(_sources(files), lambda tables: Measures(tables, reading, filters))


def open_review(files: Sequence[Path], settings: "ReviewSettings") -> "Review":
    from rootunroot.analysis.review import Review
    from rootunroot.arrivals.arrivals import Arrivals
    from rootunroot.arrivals.calls.measures import handling_time
    from rootunroot.arrivals.calls.parse import parse
    from rootunroot.arrivals.read import with_tables

    def build(tables: Any) -> Review:
        arrivals = Arrivals(parse(tables, settings.reading), settings.filters, settings.axis)
        return Review(
            arrivals, settings, partial(handling_time, tables, settings.reading, settings.filters)
        )

    with progress_bar():
        return with_tables(_sources(files), build)


def _sources(files: Sequence[Path]) -> list[Any]:
    return [sys.stdin.buffer if str(file) == "-" else file for file in files]
