"""How many agents does it take?"""

from functools import cached_property

from rootunroot.analysis.plan import Plan
from rootunroot.plot.forecast import topic_figures
from rootunroot.plot.theme import Theme

from .topic import Plot, Table, Topic


class StaffingTopic(Topic):
    label = "Staffing"
    page = "plan"

    @cached_property
    def plan(self) -> Plan:
        return self.review.remembered(Plan, self.settings.plan)

    def title(self) -> str:
        return "Staffing"

    def sentences(self) -> list[str]:
        return [self.plan.staffing_sentence()]

    def tables(self) -> list[Table]:
        return [
            Table("Staffing", lambda: self.plan.staffing),
            Table("Staffing by day", lambda: self.plan.staffing_by_day, is_shown=True),
        ]

    def plots(self, theme: Theme) -> list[Plot]:
        return [Plot(figure) for figure in topic_figures("staffing", self.plan, theme)]

    def script(self) -> list[str]:
        return self.plan.script()


TOPIC = StaffingTopic
