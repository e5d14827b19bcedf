"""The controls of staffing."""

from ...widgets.control import Group
from ...widgets.controls import control

_MAIN = ("handle_seconds", "target", "within_seconds", "shrinkage")
_FURTHER = ("wrap_seconds", "patience_seconds", "max_occupancy")

MAIN = [Group([control("plan", name) for name in _MAIN])]
FOLDS = [Group([control("plan", name) for name in _FURTHER], "More on staffing")]
