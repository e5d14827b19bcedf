"""What is coming?"""

from functools import cached_property

from rootunroot.analysis.plan import Plan
from rootunroot.plot.forecast import topic_figures
from rootunroot.plot.theme import Theme

from .topic import Plot, Table, Topic


class ForecastTopic(Topic):
    label = "Forecast"
    page = "plan"

    @cached_property
    def plan(self) -> Plan:
        return self.review.remembered(Plan, self.settings.plan)

    def title(self) -> str:
        return self.plan.headline()

    def sentences(self) -> list[str]:
        return [self.plan.forecast_sentence()]

    def tables(self) -> list[Table]:
        return [
            Table("Forecast", lambda: self.plan.forecast),
            Table("Daily totals", lambda: self.plan.totals, is_shown=True),
        ]

    def plots(self, theme: Theme) -> list[Plot]:
        return [Plot(figure) for figure in topic_figures("forecast", self.plan, theme)]

    def script(self) -> list[str]:
        return self.plan.script()


TOPIC = ForecastTopic
