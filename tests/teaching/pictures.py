"""A lesson's picture, read as the audience reads it."""

import re

import numpy as np

from components.lessons import LESSONS
from components.pages.learn.place import Place
from rootunroot.plot.theme import theme_for


class Shown:
    def __init__(self, lesson, done=1, **values):
        place = Place.start(LESSONS[lesson]).moved(**values)
        picture = place.lesson.draw({**place.values, "done": done}, theme_for())
        self.traces = picture.figure["data"]
        self.layout = picture.figure["layout"]
        self.says = picture.says

    def trace(self, name):
        (found,) = (trace for trace in self.traces if trace.get("name") == name)
        return found

    def y(self, name):
        return np.asarray(self.trace(name)["y"], dtype=float)

    def panel(self, number):
        axis = "x" if number == 1 else f"x{number}"
        return [trace for trace in self.traces if trace["xaxis"] == axis]

    def error(self, name):
        """The mean squared distance of a curve from the truth."""
        return np.mean((self.y(name) - self.y("Truth")) ** 2)

    def numbers(self):
        """Those of the caption, in order."""
        found = re.findall(r"[-+]?\d+(?:,\d{3})*(?:\.\d+)?", self.says)
        return [float(number.replace(",", "")) for number in found]
