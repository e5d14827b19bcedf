"""Four checks of the Poisson model, each with one sentence on what it means."""

from dash import html

from rootunroot.analysis.checks import checks
from rootunroot.analysis.explore import Exploration
from rootunroot.plot.diagnostics import quantile_figure, residual_figure
from rootunroot.plot.theme import Theme, graph


def diagnostics_panel(result: Exploration, theme: Theme) -> html.Div:
    plots = [
        html.Div(graph("residual-plot", residual_figure(result, theme)), className="frame"),
        html.Div(graph("quantile-plot", quantile_figure(result, theme)), className="frame"),
        None,
        None,
    ]
    cards = [
        html.Section(
            [html.H3([check.title, html.Strong(check.figure)]), html.P(check.meaning), plot]
        )
        for check, plot in zip(checks(result), plots, strict=True)
    ]
    return html.Div(cards, className="checks")
