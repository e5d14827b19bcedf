"""rootunroot compare, forecast, staff and review: the same options, and other topics."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from .common import check_output, write_output
from .reading import Command, open_review, reading_options
from .terminal import say, say_table

_FILE = click.Path(dir_okay=False, path_type=Path)

_OPTIONS = {
    "compare": [
        click.option("--by", metavar="COLUMN", help="A column, or weekday, month or recent."),
        click.option(
            "--groups",
            multiple=True,
            metavar="VALUE",
            help="Repeat it; the first is the reference.",
        ),
        click.option("--on", type=click.Choice(["shape", "volume"]), help="[default: shape]"),
        click.option("--recent-weeks", type=int, help="[default: 4]"),
        click.option("--smoother", metavar="NAME", help="For each group's curve."),
        click.option("--bins", type=int, metavar="K"),
    ],
    "forecast": [
        click.option("--minutes", type=int, help="The length of an interval.  [default: 30]"),
        click.option("--days", type=int, help="How many days ahead.  [default: 7]"),
        click.option("--start", metavar="YYYY-MM-DD", help="[default: the day after the data]"),
        click.option("--so-far", metavar="12,30,41", help="The first day's counts from opening."),
    ],
    "staffing": [
        click.option(
            "--handle-seconds", type=float, help="[default: from the file's answered calls]"
        ),
        click.option("--wrap-seconds", type=float, help="[default: 0]"),
        click.option("--target", type=float, help="The share to answer in time.  [default: 0.8]"),
        click.option("--within-seconds", type=float, help="[default: 20]"),
        click.option("--patience-seconds", type=float, help="Lets callers give up (Erlang A)."),
        click.option("--shrinkage", type=float, help="[default: 0.3]"),
        click.option("--max-occupancy", type=float, help="[default: 0.9]"),
    ],
    "files": [
        click.option("--settings", type=_FILE, metavar="FILE", help="Start from saved settings."),
        click.option("--save-settings", type=_FILE, metavar="FILE.json"),
        click.option("--out", multiple=True, type=_FILE, metavar="RESULT.csv|xlsx|html"),
    ],
}


def _options(*kinds: str) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed([option for kind in (*kinds, "files") for option in _OPTIONS[kind]]):
            command = option(command)
        return reading_options(without=() if "compare" in kinds else ("group",))(command)

    return decorate


def run(
    names: tuple[str, ...],
    files: list[Path],
    out: tuple[Path, ...],
    settings: Path | None,
    save_settings: Path | None,
    **options: Any,
) -> None:
    """The first topic must succeed. A CSV gets its main table, and the other formats everything."""
    from rootunroot.analysis.review import ReviewSettings
    from rootunroot.export.tables import table_text

    for path in out:
        check_output(path, [*files, *filter(None, [settings])], ".csv", ".xlsx", ".html")
    check_output(save_settings, files, ".json")
    saved = ReviewSettings.from_text(settings.read_bytes()) if settings else ReviewSettings()
    review = open_review(
        files, saved.overridden({**options, "by": options.get("by") or options.get("group")})
    )
    topics = review.topics(names, required=names[:1])
    for topic in topics:
        say("\n".join([topic.title, *(f"  {sentence}" for sentence in topic.sentences)]))
        for name in {"Daily totals", "Staffing by day", "Backtest"} & set(topic.tables):
            headings, rows = table_text(topic.tables[name])
            say_table([["", *row] for row in (headings, *rows)])
    for path in out:
        write_output(path, exported(review, topics, path.suffix.lower()))
    if save_settings:
        write_output(save_settings, review.settings.to_text())


def exported(review: Any, topics: list[Any], suffix: str) -> str | bytes:
    if suffix == ".csv":
        from rootunroot.export.csv import as_csv

        return as_csv(list(topics[0].tables.values())[-1 if topics[0].name == "compare" else 0])
    if suffix == ".xlsx":
        from rootunroot.export.workbook import workbook

        return workbook(review, topics)
    from rootunroot.export.report import report

    return report(review, topics)


@click.command()
@_options("compare")
def compare(**options: Any) -> None:
    """Say whether groups differ, at which times and by how much."""
    run(("compare",), **options)


@click.command()
@_options("forecast")
def forecast(**options: Any) -> None:
    """Forecast the coming days by interval, with a backtest."""
    run(("forecast", "model", "backtest"), **options)


@click.command()
@_options("forecast", "staffing")
def staff(**options: Any) -> None:
    """Work out the agents that the coming days need."""
    run(("staffing", "forecast"), **options)


@click.command()
@_options("compare", "forecast", "staffing")
def review(**options: Any) -> None:
    """All of it: arrivals, comparison, forecast, staffing and backtest."""
    run(("arrivals", "compare", "model", "forecast", "staffing", "backtest"), **options)
