"""The controls of a fit, and keeping each dial's slider, box and Auto button in step."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from dash import html

from rootunroot.analysis.dials import amount_stops, bin_stops, nearest_stop, stop_at
from rootunroot.analysis.explore import Exploration, number_text
from rootunroot.analysis.settings.fit import OPTIONS, FitSettings
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.smoothers import SMOOTHERS

from .inputs import Given
from .widgets.fields import dial, dropdown, field, fold, number, options, segments

INPUTS = (
    *("bins", "bins-slider", "smoother", "amount", "amount-slider", "weights", "exponent"),
    *OPTIONS,
    *("unroot", "band", "level", "minutes"),
)
BUTTONS = ("bins-auto", "amount-auto")

SMOOTHER_LABELS = {name: kind.label.capitalize() for name, kind in SMOOTHERS.items()}
KERNEL_LABELS = {name: name.capitalize() for name in KERNELS}
_WAVELETS = {
    "sym8": "Symlet 8",
    "sym10": "Symlet 10",
    "sym4": "Symlet 4",
    "db4": "Daubechies 4",
    "coif3": "Coiflet 3",
    "haar": "Haar",
}
_WEIGHTS_HELP = "Robust trusts busy times more; inverse, quiet ones. In doubt, use none."
WEIGHTS = {"none": "None", "robust": "Robust", "inverse": "Inverse", "other": "Other"}


def main_controls(first: html.Div) -> html.Section:
    return html.Section(
        [
            first,
            dial("bins", "Bins, K", "More bins: finer detail, fewer arrivals in each."),
            field(
                "smoother",
                "Smoother",
                "How the curve is drawn through the roots.",
                dropdown("smoother", SMOOTHER_LABELS, "auto"),
            ),
            dial("amount", "Smoothing", ""),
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
                dropdown("kernel", KERNEL_LABELS, "gaussian"),
                hidden=True,
            ),
            field(
                "wavelet",
                "Wavelet",
                "Haar suits steps; the symlets, curves.",
                dropdown("wavelet", _WAVELETS, "sym8"),
                hidden=True,
            ),
            field(
                "rule",
                "Blocks",
                "NeighBlock also looks at each block's neighbours.",
                segments("rule", {"neighblock": "NeighBlock", "blockjs": "BlockJS"}, "neighblock"),
                hidden=True,
            ),
            field(
                "weights",
                "Design weights",
                _WEIGHTS_HELP,
                segments("weights", WEIGHTS, "none"),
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
    )


def weights_of(given: Given) -> str | float:
    return (given["exponent"] or 0) if given["weights"] == "other" else given["weights"]


def settings_of(given: Given) -> FitSettings:
    names = ("bins", "smoother", "amount", *OPTIONS, "unroot", "band", "level")
    settings = FitSettings(
        **{name: given[name] for name in names}, minutes=given["minutes"] or None
    )
    # For a smoother that cannot take weights, `positions` resets and disables their control.
    return replace(settings, weights=weights_of(given)) if settings.takes_weights else settings


def values(settings: FitSettings) -> dict[str, Any]:
    """The inverse of `settings_of`."""
    weights = (
        {}
        if isinstance(settings.weights, str)
        else {"weights": "other", "exponent": settings.weights}
    )
    return {**vars(settings), **weights, "minutes": settings.minutes or 0}


def turned(given: Given, moved: Collection[str], arrivals: Arrivals) -> FitSettings:
    """The settings once the controls that just `moved` have had their effect on the others."""
    is_linked = "dataset" in moved and (given["dataset"] or {}).get("start")
    given, moved = dict(given), () if is_linked or "saved-settings" in moved else moved
    if {"dataset", "axis", "bins-auto"} & set(moved):
        given["bins"] = None
    elif "bins-slider" in moved:
        given["bins"] = stop_at(bin_stops(arrivals), given["bins-slider"])
    if {"dataset", "axis", "amount-auto", "smoother"} & set(moved):
        given["amount"] = None
    settings = settings_of(given)
    if "amount-slider" in moved and "dataset" not in moved:
        settings = replace(
            settings, amount=stop_at(amount_stops(arrivals, settings), given["amount-slider"])
        )
    if settings.amount is None:
        return settings
    settings = settings.adjustable
    if settings.smoother_class.amount in ("df", "knots") and "amount" not in moved:
        # Fewer bins may no longer allow the amount that was set.
        most = amount_stops(arrivals, settings)[0]
        return replace(settings, amount=min(settings.amount or 0, most))
    return settings


def positions(result: Exploration) -> dict[str, Any]:
    """What each control should show, by "id.property"."""
    settings, arrivals = result.settings, result.arrivals
    bins, amounts = bin_stops(arrivals), amount_stops(arrivals, settings)
    measure = settings.smoother_class.amount_help or "Setting it switches to the smoothing spline."
    measure += " In minutes." * (settings.amount_scale(arrivals) != 1)
    refusal = f"{result.smoother_name.capitalize()} cannot take weights: it treats all bins alike."
    disabled = {} if settings.takes_weights else {"weights.value": "none"}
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
        "amount-slider.max": max(len(amounts) - 1, 1),
        "amount-auto.disabled": settings.amount is None,
        "amount-help.children": measure,
        "weights.options": [{**o, "disabled": bool(disabled)} for o in options(WEIGHTS)],
        "weights-help.children": refusal if disabled else _WEIGHTS_HELP,
        "exponent-field.hidden": isinstance(settings.weights, str),
        **{f"{name}-field.hidden": not settings.takes(name) for name in OPTIONS},
        **disabled,
    }


POSITIONS = (
    *(
        f"{name}{part}"
        for name in ("bins", "amount")
        for part in (".value", ".placeholder", "-slider.value", "-slider.max", "-auto.disabled")
    ),
    *(
        "smoother.value",
        "amount-help.children",
        "weights.value",
        "weights.options",
        "weights-help.children",
    ),
    *(f"{name}-field.hidden" for name in (*OPTIONS, "exponent")),
)
