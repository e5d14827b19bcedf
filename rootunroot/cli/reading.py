"""The reading options, which are the same on every command."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from .terminal import progress_bar

if TYPE_CHECKING:
    from rootunroot.analysis.review import Review, ReviewSettings
    from rootunroot.arrivals.arrivals import Arrivals
    from rootunroot.arrivals.calls.measures import Measures

Command = TypeVar("Command", bound=Callable[..., None])


def _pairs(_: click.Context, __: click.Parameter, given: Sequence[str]) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for pair in given:
        column, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write COLUMN=VALUE; got {pair!r}.")
        where.setdefault(column, []).append(value)
    return where


_OPTIONS = [
    click.option(
        "--time",
        multiple=True,
        metavar="COLUMN",
        help="The stamps or numbers. Twice for a date and a clock column.",
    ),
    click.option(
        "--count", metavar="COLUMN", help='The counts, where rows are intervals; or "none".'
    ),
    click.option("--id", metavar="COLUMN", help='What marks rows of the same arrival; or "none".'),
    click.option("--day-first/--month-first", default=None, help="How to read 03/04/2021."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, or a file in an archive."),
    click.option("--timezone", metavar="ZONE", help="Converts stamps that have an offset."),
    click.option(
        "--keep-midnight", is_flag=True, default=None, help="Count a pile of stamps at 00:00:00."
    ),
    click.option("--axis", type=click.Choice(["day", "week", "timeline"]), help="[default: day]"),
    click.option("--group", metavar="COLUMN", help="Give a result for each value of this column."),
    click.option(
        "--where",
        multiple=True,
        metavar="COLUMN=VALUE",
        callback=_pairs,
        help="Keep only these rows. Repeat for more values or columns.",
    ),
    click.option("--hours", metavar="7-24", help="Keep only these times of day."),
    click.option("--weekdays", metavar="sun-thu", help="Keep only these days."),
    click.option("--since", metavar="YYYY-MM-DD", help="The first date to keep."),
    click.option("--until", metavar="YYYY-MM-DD", help="The last date to keep."),
    click.option("--without", multiple=True, metavar="YYYY-MM-DD", help="A date to leave out."),
    click.option("--holidays", metavar="COUNTRY", help="Leave out holidays: US, DE-BY and so on."),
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
    from rootunroot.arrivals.calls.options import Filters, Reading
    from rootunroot.arrivals.read import with_tables

    reading = Reading(**{name: options[name] for name in vars(Reading()) if name in options})
    filters = Filters.parse(**{name: options[name] for name in vars(Filters())})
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
