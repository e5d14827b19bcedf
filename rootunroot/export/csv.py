"""The curve and its band as CSV."""

from collections.abc import Mapping

import pandas as pd

from ..analysis.explore import Exploration
from ..analysis.smoothing import Smoothing
from ..core.weights import NAMED_EXPONENTS


def curve_table(result: Exploration) -> pd.DataFrame:
    """A row a bin. For times of day, `center` is in hours and `rate` is per hour and day."""
    table = result.fit.to_frame(result.settings.level, result.settings.band)
    if result.is_clock:
        formats = {"day": "%H:%M:%S", "week": "%a %H:%M:%S", "timeline": "%Y-%m-%d %H:%M:%S"}
        times = [
            result.moment(hours).strftime(formats[result.arrivals.axis])
            for hours in table["center"]
        ]
        table.insert(0, "time", times)
    if result.minutes:
        for edge in ("", "_lower", "_upper"):
            table[f"per_{result.interval.replace(' ', '_')}{edge}"] = (
                table[f"rate{edge}"] * result.minutes / 60
            )
    if result.minutes and result.fit.days:
        one_day = result.fit.day_range(result.minutes / 60, result.settings.level)
        table[f"single_{result.period}_lower"], table[f"single_{result.period}_upper"] = (
            one_day.lower,
            one_day.upper,
        )
    return table


def curve_csv(result: Exploration) -> str:
    return _as_csv(curve_table(result))


def grouped_curves_csv(results: Mapping[str, Exploration]) -> str:
    tables = {as_text(label): curve_table(result) for label, result in results.items()}
    return _as_csv(pd.concat(tables, names=["group"]).reset_index(level=0))


def smooth_curve_csv(result: Smoothing) -> str:
    """The chosen curve with its band, and the three named weightings beside it."""
    others = {f"fit_{name}": result.fits[name] for name in NAMED_EXPONENTS}
    return _as_csv(result.curve.to_frame().assign(**others))


def smooth_points_csv(result: Smoothing) -> str:
    curve = result.curve
    columns = {"x": result.x, "y": result.y, "fitted": curve.fitted, "weight": curve.weights}
    marks = {"leverage": curve.leverage, "far_out": result.far_out, "left_out": result.left_out}
    return _as_csv(pd.DataFrame({**columns, **marks}))


def as_text(label: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a label as a formula."""
    return f"'{label}" if label.startswith(("=", "+", "-", "@", "\t", "\r")) else label


def _as_csv(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, lineterminator="\n", float_format="%.14g")
