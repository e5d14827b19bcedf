"""The one Plotly template. Its colours match assets/style.css and suit colour-blind readers."""

from dataclasses import dataclass
from typing import Any

from dash import dcc

Figure = dict[str, Any]

_FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif'


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    grid: str
    data: str
    data_fill: str
    fit: str
    band: str
    contrast: str
    narrow: bool = False

    @property
    def template(self) -> Figure:
        axis = {"gridcolor": self.grid, "linecolor": self.grid, "zeroline": False}
        return {
            "layout": {
                "font": {"family": _FONT, "size": 12, "color": self.muted},
                "paper_bgcolor": self.paper,
                "plot_bgcolor": self.paper,
                "showlegend": False,
                "hoverlabel": {
                    "bgcolor": self.paper,
                    "bordercolor": self.grid,
                    "font": {"color": self.ink},
                },
                "modebar": {"bgcolor": self.paper, "color": self.muted, "activecolor": self.fit},
                "xaxis": {
                    **axis,
                    "spikecolor": self.muted,
                    "spikethickness": 1,
                    "ticklabelstandoff": 5,
                    "spikedash": "dot",
                },
                "yaxis": {**axis, "ticklabelstandoff": 5},
            }
        }


_LIGHT = (
    "#ffffff",
    "#1b2430",
    "#586474",
    "#e7ebf0",
    "#7d8a9b",
    "#d3dae3",
    "#0b63c4",
    "rgba(11,99,196,0.17)",
    "#c2570c",
)
_DARK = (
    "#171c24",
    "#e6ebf2",
    "#9aa7b8",
    "#2a323e",
    "#8795a8",
    "#39434f",
    "#6cb2ff",
    "rgba(108,178,255,0.22)",
    "#ffab5e",
)


def theme_for(display: dict[str, Any] | None) -> Theme:
    display = display or {}
    return Theme(*(_DARK if display.get("dark") else _LIGHT), narrow=bool(display.get("narrow")))


def graph(name: str) -> dcc.Graph:
    config: Any = {
        "displaylogo": False,
        "showSendToCloud": False,  # That button would send the data to another host.
        "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d"]],
        "showTips": False,
    }
    hidden = {"visible": False}
    blank = {
        "layout": {
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "xaxis": hidden,
            "yaxis": hidden,
        }
    }
    return dcc.Graph(id=name, figure=blank, config=config, responsive=True, className="plots")
