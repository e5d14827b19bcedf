"""The smoothers by name. A new one is a file here and a line in core/catalogue.py."""

from importlib import import_module

from rootunroot.core.catalogue import SMOOTHER_CLASSES
from rootunroot.errors import InputError, check_choice

from .base import Smoother
from .custom import Custom, SmootherFunction

SMOOTHERS: dict[str, type[Smoother]] = {
    name: getattr(import_module(f".{module}", __name__), kind)
    for name, (module, kind) in SMOOTHER_CLASSES.items()
}

SmootherLike = str | Smoother | SmootherFunction


def smoother_class(name: str, weighted: bool) -> type[Smoother]:
    """The class for a name. `auto` takes no design weights, so with them it is the local line."""
    check_choice("smoother", name, SMOOTHERS)
    return SMOOTHERS["local-polynomial" if name == "auto" and weighted else name]


def resolve_smoother(choice: SmootherLike, weighted: bool) -> Smoother:
    """The smoother that a name, class, instance or function stands for."""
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
            f"The {smoother.name} smoother cannot take design weights. Use none, or one of {able}.",
            "weights",
        )
    return smoother
