"""How good have the forecasts been?"""

from functools import cached_property

from rootunroot.analysis.plan import SCORES_EXPLAINED, Plan
from rootunroot.plot.forecast import topic_figures
from rootunroot.plot.theme import Theme

from .topic import Plot, Table, Topic


class BacktestTopic(Topic):
    label = "Backtest"
    page = "plan"

    @cached_property
    def plan(self) -> Plan:
        return self.review.remembered(Plan, self.settings.plan)

    def title(self) -> str:
        return "How good the forecasts are"

    def sentences(self) -> list[str]:
        return [self.plan.backtest_sentence(), SCORES_EXPLAINED]

    def tables(self) -> list[Table]:
        return [
            Table(
                "Backtest",
                lambda: self.plan.scores.reset_index(),
                True,
                {"wape": ".1%", "bias": ".1%", "coverage": ".1%", "rmse": ",.1f"},
                {"rmse": "RMSE", "wape": "WAPE"},
            )
        ]

    def plots(self, theme: Theme) -> list[Plot]:
        return [Plot(figure) for figure in topic_figures("backtest", self.plan, theme)]

    def script(self) -> list[str]:
        return self.plan.script()


TOPIC = BacktestTopic
