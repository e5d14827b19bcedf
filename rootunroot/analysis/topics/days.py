"""How do days vary?"""

from functools import cached_property

from rootunroot.analysis.plan import Plan
from rootunroot.plot.forecast import topic_figures
from rootunroot.plot.theme import Theme

from .topic import Plot, Table, Topic


class DaysTopic(Topic):
    label = "Days"
    page = "plan"

    @cached_property
    def plan(self) -> Plan:
        return self.review.remembered(Plan, self.settings.plan)

    def title(self) -> str:
        return "How days vary"

    def sentences(self) -> list[str]:
        return [self.plan.model_sentence()]

    def tables(self) -> list[Table]:
        return [
            Table(name, frame.copy, name == "Unusual")
            for name, frame in self.plan.model_tables().items()
        ]

    def plots(self, theme: Theme) -> list[Plot]:
        return [Plot(figure) for figure in topic_figures("model", self.plan, theme)]

    def script(self) -> list[str]:
        return self.plan.script()


TOPIC = DaysTopic
