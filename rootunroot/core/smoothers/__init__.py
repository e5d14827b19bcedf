"""The smoothers by name. A new one is a file here and an entry in SMOOTHERS."""

from ..errors import InputError, check_choice
from .base import Smoothed, Smoother
from .custom import Custom, SmootherFunction
from .free_knot import FreeKnot
from .local_polynomial import Kernel, LocalPolynomial
from .lowess import Lowess
from .mixture import Mixture
from .spline import Spline
from .wavelet import Wavelet

__all__ = [
    "SMOOTHERS",
    "FreeKnot",
    "Kernel",
    "LocalPolynomial",
    "Lowess",
    "Smoothed",
    "Smoother",
    "Spline",
    "Wavelet",
]

SMOOTHERS: dict[str, type[Smoother]] = {
    smoother.name: smoother
    for smoother in (Mixture, Spline, LocalPolynomial, Kernel, Lowess, Wavelet, FreeKnot)
}

SmootherLike = str | Smoother | SmootherFunction


def smoother_class(name: str, weighted: bool) -> type[Smoother]:
    check_choice("smoother", name, SMOOTHERS)
    return LocalPolynomial if name == "auto" and weighted else SMOOTHERS[name]


def resolve_smoother(choice: SmootherLike, weighted: bool) -> Smoother:
    if isinstance(choice, Smoother):
        smoother = choice
    elif isinstance(choice, type) and issubclass(choice, Smoother):
        smoother = choice()
    elif callable(choice):
        smoother = Custom(choice)  # type: ignore[arg-type]
    else:
        smoother = smoother_class(choice, weighted)()
    if weighted and not smoother.takes_design_weights:
        able = ", ".join(name for name, kind in SMOOTHERS.items() if kind.takes_design_weights)
        raise InputError(
            f"The {smoother.name} smoother cannot take design weights. Use none, or one of {able}."
        )
    return smoother
