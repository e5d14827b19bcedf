"""rootunroot smooth"""

from pathlib import Path
from typing import Any

import click

from .common import check_output, kernel_option, number_or_word, weights_option, write_output
from .reading import open_measures, reading_options
from .terminal import say

_CSV = click.Path(dir_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@reading_options(without=("axis", "group", "count", "id", "keep_midnight"))
@click.option("--x", required=True, metavar="COLUMN", help='A column, or "time of day".')
@click.option("--y", required=True, metavar="COLUMN")
@click.option("--degree", default=1, help="0 to 3.")
@click.option(
    "--bandwidth", default="auto", metavar="H", callback=number_or_word, help="In the units of x."
)
@kernel_option
@weights_option
@click.option(
    "--design",
    default="kernel",
    type=click.Choice(["kernel", "root-unroot"]),
    help="The estimate of the density of x.",
)
@click.option("--design-bandwidth", default="auto", metavar="G", callback=number_or_word)
@click.option(
    "--without-zeros/--with-zeros",
    default=None,
    help="Rows with y = 0. A call log's handle time leaves them out.",
)
@click.option("--out", type=_CSV, metavar="CURVE.csv", help="Write the curve and its band.")
@click.option(
    "--points-out", type=_CSV, metavar="POINTS.csv", help="Write each point's weight and leverage."
)
def smooth(files: list[Path], out: Path | None, points_out: Path | None, **options: Any) -> None:
    """Smooth y on x, with and without design weights."""
    from rootunroot.analysis.smoothing import Smoothing, SmoothSettings, zeros_are_unanswered
    from rootunroot.export.csv import smooth_curve_csv, smooth_points_csv

    check_output(out, files, ".csv")
    check_output(points_out, [*files, *filter(None, [out])], ".csv")
    chosen = {name: options.pop(name) for name in vars(SmoothSettings("", "")) if name in options}
    measures = open_measures(files, options)
    chosen["x"], chosen["y"] = map(measures.own_name, (chosen["x"], chosen["y"]))
    if chosen["without_zeros"] is None:
        chosen["without_zeros"] = zeros_are_unanswered(chosen["x"], chosen["y"])
    result = Smoothing(measures, SmoothSettings(**chosen))
    say(f"{result.headline()}\n{result.verdict()}\n{result.curve!r}")
    for path, text in ((out, smooth_curve_csv), (points_out, smooth_points_csv)):
        if path:
            write_output(path, text(result))
