"""Where the Smooth page's table comes from."""

from rootunroot.analysis.settings.smooth import SOURCES
from rootunroot.analysis.smoothing import Smoothing, smoothing_of
from rootunroot.analysis.uploads.datasets import Dataset
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.measures import Measures
from rootunroot.arrivals.files.table import listed
from rootunroot.errors import InputError

from ...server.visit import Visit


def sources(visit: Visit) -> dict[str, str]:
    """Those that this tab has, with their labels."""
    is_there = {"example": True, "explored": visit.state.calls, "upload": visit.state.smooth}
    return {name: label for name, label in SOURCES.items() if is_there[name]}


def source(visit: Visit) -> str:
    """The one chosen, or else the latest that suits this page."""
    return visit.once(_source)


def _source(visit: Visit) -> str:
    offered = sources(visit)
    if (chosen := visit.settings.views.smooth_source) in offered:
        return str(chosen)
    latest = list(offered)[-1]
    if latest == "explored":
        calls = visit.whole
        try:  # Explore's data need not suit this page, unless it was asked for.
            visit.datasets.memory(Arrivals.columns, calls)
        except InputError:
            return "example"
    return latest


def dataset(visit: Visit) -> Dataset:
    """The files behind the table; none for the example."""
    if source(visit) == "example":
        return Dataset()
    return visit.state.dataset("calls" if source(visit) == "explored" else "smooth")


def columns(visit: Visit) -> Measures:
    """The table's columns. Those from Explore pass its filters."""
    if source(visit) == "explored":
        return visit.review.remembered(Arrivals.columns)
    return visit.datasets.columns(dataset(visit))


def about(visit: Visit) -> str:
    """What the table is, where it is not from Explore."""
    if source(visit) == "example":
        return "Simulated data, in which two points lie far out in x."
    return listed(visit.datasets.file_names(dataset(visit)), 2)


def smoothing(visit: Visit) -> Smoothing:
    """The page's result."""
    return visit.once(_smoothing)


def _smoothing(visit: Visit) -> Smoothing:
    return smoothing_of(columns(visit), visit.settings.smooth, visit.datasets.memory)
