"""The controls of a fit, and keeping each dial's slider, box and Auto button in step."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from dash import html

from rootunroot.analysis.dials import amount_stops, bin_stops, nearest_stop
from rootunroot.analysis.explore import Exploration, number_text
from rootunroot.analysis.settings import FitSettings
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.kernels import KERNELS

from .controls import dial, dropdown, field, fold, number, segments

INPUTS = (
    *("bins", "bins-slider", "smoother", "amount", "amount-slider", "weights", "exponent"),
    *("degree", "kernel", "unroot", "band", "level", "minutes"),
)
BUTTONS = ("bins-auto", "amount-auto")

_SMOOTHERS = {
    "auto": "Automatic",
    "spline": "Smoothing spline",
    "local-polynomial": "Local polynomial",
    "kernel": "Kernel (local average)",
}
_WEIGHTS = {"none": "None", "robust": "Robust", "inverse": "Inverse", "other": "Other"}


def main_controls() -> html.Section:
    return html.Section(
        [
            dial("bins", "Bins, K", "More bins: finer detail, fewer arrivals in each."),
            field(
                "smoother",
                "Smoother",
                "How the curve is drawn through the roots.",
                dropdown("smoother", _SMOOTHERS, "auto"),
            ),
            dial("amount", "Smoothing", ""),
            field(
                "weights",
                "Design weights",
                "Robust trusts busy times more; inverse, quiet ones. In doubt, use none.",
                segments("weights", _WEIGHTS, "none"),
            ),
            field(
                "exponent",
                "Exponent",
                "Each bin weighs its density to this power.",
                number("exponent", 2),
                kind="inline",
                hidden=True,
            ),
        ]
    )


def further_controls() -> html.Details:
    return fold(
        "Band and method",
        field(
            "band",
            "Band",
            "Simultaneous holds the whole true curve. Pointwise shows only the noise at each time.",
            segments(
                "band", {"simultaneous": "Simultaneous", "pointwise": "Pointwise"}, "simultaneous"
            ),
        ),
        field(
            "level",
            "Confidence",
            "How often the band is right.",
            segments("level", {level: f"{level:.0%}" for level in (0.8, 0.9, 0.95, 0.99)}, 0.95),
        ),
        field(
            "unroot",
            "Unroot",
            "The plain square, from Brown's talk, overstates quiet times.",
            segments("unroot", {"exact": "Exact", "square": "Plain square"}, "exact"),
        ),
        field(
            "degree",
            "Degree",
            "Of the local polynomial.",
            segments("degree", {degree: str(degree) for degree in range(4)}, 1),
            hidden=True,
        ),
        field(
            "kernel",
            "Kernel",
            "The shape of the smoothing window.",
            dropdown("kernel", {name: name.capitalize() for name in KERNELS}, "gaussian"),
            hidden=True,
        ),
    )


def settings_of(given: dict[str, Any]) -> FitSettings:
    exponent = given["exponent"] or 0
    return FitSettings(
        **{name: given[name] for name in ("bins", "smoother", "amount", "degree", "kernel")},
        **{name: given[name] for name in ("unroot", "band", "level")},
        weights=exponent if given["weights"] == "other" else given["weights"],
        minutes=given["minutes"] or None,
    )


def turned(given: dict[str, Any], moved: Collection[str], arrivals: Arrivals) -> FitSettings:
    """The settings once the controls that just `moved` have had their effect on the others."""
    given = dict(given)
    if "dataset" in moved or "bins-auto" in moved:
        given["bins"] = None
    elif "bins-slider" in moved:
        given["bins"] = _stop(bin_stops(arrivals), given["bins-slider"])
    if {"dataset", "amount-auto", "smoother"} & set(moved):
        given["amount"] = None
    settings = settings_of(given)
    if "amount-slider" in moved and "dataset" not in moved:
        settings = replace(
            settings, amount=_stop(amount_stops(arrivals, settings), given["amount-slider"])
        )
    if settings.amount is None:
        return settings
    settings = replace(settings, smoother=settings.smoother_class.name)
    if settings.smoother_class.amount == "df" and "amount" not in moved:
        # Fewer bins may no longer allow the degrees of freedom that were set.
        most = arrivals.scatter(settings.bins or "auto").size
        return replace(settings, amount=min(settings.amount or most, most))
    return settings


def _stop(stops: list[Any], position: Any) -> Any:
    return stops[min(max(int(position or 0), 0), len(stops) - 1)]


def positions(result: Exploration) -> dict[str, Any]:
    """What each control should show, by "id.property"."""
    settings, arrivals = result.settings, result.arrivals
    bins, amounts = bin_stops(arrivals), amount_stops(arrivals, settings)
    if settings.smoother_class.amount == "df":
        measure = "Degrees of freedom: fewer is smoother."
    else:
        measure = f"Bandwidth{' in minutes' * result.is_clock}: wider is smoother."
    return {
        "bins.value": settings.bins,
        "bins.placeholder": str(result.fit.bins),
        "bins-slider.value": nearest_stop(bins, result.fit.bins),
        "bins-slider.max": max(len(bins) - 1, 1),
        "bins-auto.disabled": settings.bins is None,
        "smoother.value": settings.smoother,
        "amount.value": settings.amount,
        "amount.placeholder": number_text(result.amount),
        "amount-slider.value": nearest_stop(amounts, result.amount),
        "amount-slider.max": len(amounts) - 1,
        "amount-auto.disabled": settings.amount is None,
        "amount-help.children": measure,
        "degree-field.hidden": not settings.takes("degree"),
        "kernel-field.hidden": not settings.takes("kernel"),
    }


POSITIONS = (
    *(
        f"{name}{part}"
        for name in ("bins", "amount")
        for part in (".value", ".placeholder", "-slider.value", "-slider.max", "-auto.disabled")
    ),
    *("smoother.value", "amount-help.children", "degree-field.hidden", "kernel-field.hidden"),
)
