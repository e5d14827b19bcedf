"""The smoothers by name. A new one is a file here and an entry in SMOOTHERS."""

from ..errors import InputError, check_choice
from .base import Smoothed, Smoother
from .custom import Custom, SmootherFunction
from .local_polynomial import Kernel, LocalPolynomial
from .spline import Spline

__all__ = ["SMOOTHERS", "Kernel", "LocalPolynomial", "Smoothed", "Smoother", "Spline"]

SMOOTHERS: dict[str, type[Smoother]] = {
    smoother.name: smoother for smoother in (Spline, LocalPolynomial, Kernel)
}

SmootherLike = str | Smoother | SmootherFunction


def smoother_class(name: str, weighted: bool) -> type[Smoother]:
    check_choice("smoother", name, ("auto", *SMOOTHERS))
    if name == "auto":
        return LocalPolynomial if weighted else Spline
    return SMOOTHERS[name]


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
