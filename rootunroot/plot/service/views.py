"""The views of a service result that `plot` offers."""

from typing import Any

from rootunroot.errors import check_choice
from rootunroot.plot.theme import Figure, Theme
from rootunroot.service.result import Service

from . import curves, dates, durations


def of_service(service: Service, theme: Theme, view: str = "day", **options: Any) -> Figure:
    """For `ru.plot`. `view` is "day", "dates", "map", "patience" or "handle"."""
    views: dict[str, Any] = {
        "day": lambda *given: curves.day_figure(*given) or dates.dates_figure(*given),
        "dates": dates.dates_figure,
        "map": dates.map_figure,
        "patience": durations.patience_figure,
        "handle": durations.handle_figure,
    }
    check_choice("view", view, views)
    figure: Figure = views[view](service, theme, **options)
    return figure
