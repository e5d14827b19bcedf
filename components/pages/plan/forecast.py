"""The controls of the forecast."""

from rootunroot.analysis.settings.fit import INTERVALS

from ...widgets.control import Group
from ...widgets.controls import control

MAIN = [Group([control("plan", "minutes", choices=INTERVALS), control("plan", "days")])]
FOLDS = [
    Group([control("plan", "start"), control("plan", "so_far")], "First day, and this morning")
]
