"""rootunroot estimate"""

from pathlib import Path
from typing import Any

import click

from rootunroot.core.catalogue import SMOOTHER_CLASSES

from .common import check_output, kernel_option, number_or_word, weights_option, write_output
from .reading import open_review, reading_options
from .review import exported
from .terminal import say


@click.command(context_settings={"show_default": True})
@reading_options()
@click.option(
    "--bins", default="auto", metavar="K", callback=number_or_word, help="The number of bins."
)
@click.option(
    "--smoother",
    default="auto",
    metavar="NAME",
    help=f"One of {', '.join(SMOOTHER_CLASSES)}.",
)
@click.option(
    "--amount",
    default="auto",
    metavar="NUMBER",
    callback=number_or_word,
    help="Degrees of freedom, bandwidth (minutes for times), span, threshold or knots.",
)
@click.option("--degree", default=1, help="The local polynomial's degree, 0 to 3.")
@kernel_option
@weights_option
@click.option("--wavelet", default="sym8", metavar="NAME", help="haar, dbN, symN or coifN.")
@click.option("--rule", default="neighblock", type=click.Choice(["neighblock", "blockjs"]))
@click.option("--diagnostics", is_flag=True, help="Also check the Poisson model.")
@click.option("--unroot", default="exact", type=click.Choice(["exact", "square"]))
@click.option("--band", default="simultaneous", type=click.Choice(["simultaneous", "pointwise"]))
@click.option("--level", default=0.95, help="The band's confidence level.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="RESULT.csv|xlsx|html",
    help="Write the curve and its band, a row a bin.",
)
def estimate(
    files: list[Path], group: str | None, out: Path | None, diagnostics: bool, **options: Any
) -> None:
    """Estimate when things arrive, with a confidence band."""
    from rootunroot.analysis import findings
    from rootunroot.analysis.checks import checks
    from rootunroot.analysis.explore import explore
    from rootunroot.analysis.review import ReviewSettings

    check_output(out, files, *([".csv"] if group else [".csv", ".xlsx", ".html"]))
    review = open_review(files, ReviewSettings().overridden(options))
    arrivals, settings = review.arrivals, review.settings.fit
    parts = arrivals.split(group) if group else {"": arrivals}
    filled = {label: part for label, part in parts.items() if part.receipt.arrivals}
    results = {label: explore(part, settings) for label, part in (filled or parts).items()}

    say(repr(arrivals.receipt))
    for label, result in results.items():
        say(f"\n{label}{': ' * bool(label)}{findings.headline(result)}. {findings.finding(result)}")
        say(findings.peaks(result))
        say(repr(result.fit))
        for check in checks(result) if diagnostics else ():
            say(f"{check.title}: {check.figure}. {check.meaning}")
    if out:
        from rootunroot.export.csv import grouped_curves_csv

        whole = None if group else exported(review, [review.topic("arrivals")], out.suffix.lower())
        write_output(out, whole or grouped_curves_csv(results))
