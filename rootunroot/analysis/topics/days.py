"""How do days vary?"""

from datetime import time
from functools import cached_property

import pandas as pd

from rootunroot.planning.forecast.account import WHOLE_DAY
from rootunroot.planning.forecast.model import DaysModel
from rootunroot.plot.planning.model import counts_figure, residuals_figure, shapes_figure
from rootunroot.plot.theme import Theme
from rootunroot.words import counted

from .forecast import forecast_call, shown_group, shown_outlook
from .topic import Plot, Table, Topic


class DaysTopic(Topic):
    label = "Days"
    page = "plan"

    @cached_property
    def model(self) -> DaysModel:
        return shown_outlook(self.review).model

    def title(self) -> str:
        days = (self.model.unusual["interval"] == WHOLE_DAY).sum()
        changes = counted(len(self.model.changes), "lasting change")
        return f"{counted(days, 'unusual day')} and {changes} in {len(self.model.expected):,} days"

    def sentences(self) -> list[str]:
        shares = self.model.variance / self.model.variance.sum()
        intervals = (self.model.unusual["interval"] != WHOLE_DAY).sum()
        return [
            f"Of the variation round each weekday's usual shape, {shares['day']:.0%} is the day's "
            f"volume, {shares['shape']:.0%} its shape and {shares['poisson']:.0%} Poisson noise. "
            f"Unusual days, and {counted(intervals, 'unusual interval')} of other days, do not "
            "count toward the usual."
        ]

    def tables(self) -> list[Table]:
        model = self.model
        return [
            Table("Unusual", lambda: model.unusual[::-1].reset_index(drop=True), is_shown=True),
            Table("Lasting changes", lambda: model.changes[["since", "change"]], is_shown=True),
            Table("Weekday shapes", self._shapes),
            Table(
                "Variance",
                lambda: model.variance.rename_axis("source").reset_index(name="variance"),
            ),
        ]

    def _shapes(self) -> pd.DataFrame:
        return self.model.shapes.T.rename(time.fromisoformat).rename_axis("time").reset_index()

    def plots(self, theme: Theme) -> list[Plot]:
        figures = (shapes_figure, counts_figure, residuals_figure)
        return [Plot(figure(self.model, theme)) for figure in figures]

    def script(self) -> list[str]:
        lines = forecast_call(self.settings.plan.forecast_part(), shown_group(self.review))
        return [*lines, "model = outlook.model", "unusual, changes = model.unusual, model.changes"]


TOPIC = DaysTopic
