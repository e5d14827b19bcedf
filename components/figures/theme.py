"""The one Plotly template. Its colours match assets/style.css and suit colour-blind readers."""

from dataclasses import dataclass, replace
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
    band_key: str
    range: str
    contrast: str
    overlays: dict[str, str]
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


_LIGHT = Theme(
    paper="#ffffff",
    ink="#1b2430",
    muted="#586474",
    grid="#e7ebf0",
    data="#7d8a9b",
    data_fill="#d3dae3",
    fit="#0b63c4",
    band="rgba(11,99,196,0.22)",
    band_key="#9dc0e7",
    range="rgba(125,138,155,0.14)",
    contrast="#c2570c",
    overlays={"truth": "#1b2430", "second": "#00875f", "kernel": "#b0468c"},
)
_DARK = Theme(
    paper="#171c24",
    ink="#e6ebf2",
    muted="#9aa7b8",
    grid="#2a323e",
    data="#8795a8",
    data_fill="#39434f",
    fit="#6cb2ff",
    band="rgba(108,178,255,0.26)",
    band_key="#3f6793",
    range="rgba(135,149,168,0.16)",
    contrast="#ffab5e",
    overlays={"truth": "#e6ebf2", "second": "#3fd0a0", "kernel": "#f08cc8"},
)


def theme_for(display: dict[str, Any] | None) -> Theme:
    display = display or {}
    return replace(_DARK if display.get("dark") else _LIGHT, narrow=bool(display.get("narrow")))


def panel_title(panel: str, name: str, detail: str, top: float, theme: Theme) -> Figure:
    """Above one of several stacked plots. `name` and `detail` must already be escaped."""
    text = f'<b><span style="color:{theme.ink}">{name}</span></b>   {detail}'
    place = {
        "xref": "paper",
        "x": 0,
        "xanchor": "left",
        "yref": "paper",
        "y": top,
        "yanchor": "bottom",
    }
    return {"name": panel, "text": text, **place, "showarrow": False, "xshift": -36 * theme.narrow}


def graph(name: str, figure: Figure | None = None, selects: bool = False) -> dcc.Graph:
    config: Any = {
        "displaylogo": False,
        "showSendToCloud": False,  # That button would send the data to another host.
        "modeBarButtons": [["lasso2d"] * selects + ["zoom2d", "pan2d", "resetScale2d"]],
        "showTips": False,
        "displayModeBar": "hover" if figure is None else False,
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
    return dcc.Graph(
        id=name, figure=figure or blank, config=config, responsive=True, className="plots"
    )
