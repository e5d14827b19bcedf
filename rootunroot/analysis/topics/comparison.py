"""Do these queues, weekdays or weeks differ, and at what times?"""

from functools import cached_property
from typing import Any

from rootunroot.analysis.code import call, estimate_call
from rootunroot.analysis.comparing import Comparing
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.plot.comparison import compare_figure
from rootunroot.plot.theme import Theme

from .topic import Plot, Table, Topic


class ComparisonTopic(Topic):
    label = "Comparison"
    page = "compare"

    @cached_property
    def result(self) -> Comparing:
        return self.review.remembered(Comparing, self.settings.fit, self.settings.compare)

    def title(self) -> str:
        return self.result.headline()

    def sentences(self) -> list[str]:
        return [*self.result.sentences(), self.result.method()]

    def tables(self) -> list[Table]:
        tables = self.result.tables()
        return [
            Table("Differences", lambda: tables["Differences"]),
            Table("Where they differ", lambda: tables["Where they differ"]),
            Table("Groups", lambda: tables["Groups"], True, {"p_value": ".2g"}, {"p_value": "p"}),
        ]

    def plots(self, theme: Theme) -> list[Plot]:
        return [Plot(compare_figure(self.result, theme), height=520)]

    def script(self) -> list[str]:
        found, filters = self.result, self.arrivals.filters
        reference = found.groups[found.reference]
        axis = "day" if reference.arrivals.axis != self.arrivals.axis else None
        groups = [
            f"    {name!r}: "
            + call("arrivals.select", axis=axis, **_narrowing(filters, group.arrivals.filters))
            + ","
            for name, group in found.groups.items()
        ]
        options = {
            "on": found.settings.on,
            "level": reference.level,
            "comparisons": len(groups) - 1,
        }
        return [
            *("groups = {", *groups, "}"),
            f"fits = {{name: {estimate_call('group.estimate', reference)}",
            "        for name, group in groups.items()}",
            f"reference = fits.pop({found.reference!r})",
            f"comparisons = {{name: {call('ru.compare', 'fit', 'reference', **options)}",
            "               for name, fit in fits.items()}",
        ]


def _narrowing(whole: Filters, part: Filters) -> dict[str, Any]:
    """What `select` must be given to turn `whole` into `part`."""
    added = part.model_copy(update={"where": part.where[len(whole.where) :]}).written()
    before = whole.changed(where=None).written()
    return {name: value for name, value in added.items() if value != before[name]}


TOPIC = ComparisonTopic
