"""A tab's visit, without a browser."""

from components.application import PAGES
from components.server.visit import Visit
from rootunroot.analysis.settings.all import AllSettings
from rootunroot.analysis.uploads.datasets import Datasets
from rootunroot.analysis.uploads.state import State
from rootunroot.analysis.uploads.store import Store
from rootunroot.plot.theme import theme_for

PAGE = {page.name: page for page in PAGES}


def visit_of(folder, *files, **settings):
    """With these files loaded, and these parts of the settings."""
    datasets, state = Datasets(Store(folder)), State(settings=AllSettings(**settings))
    keys = []
    for path in files:
        with path.open("rb") as stream:
            keys.append(datasets.store.add(state.owner, path.name, stream))
    return Visit(datasets, state.replaced(calls=tuple(keys)), theme_for())


def run_script(visit, page):
    """The names that the page's Copy as Python defines."""
    PAGE[page].download(visit, "Copy as Python")
    names = {}
    exec(visit.effects["script"], names)
    return names
