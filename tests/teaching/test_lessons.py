from itertools import product
from urllib.parse import urlsplit

import numpy as np
import pytest

from components.lessons import LESSONS
from components.lessons.lesson import Choice
from components.pages.explore.fit import exploration
from components.pages.learn.place import place_of
from rootunroot.analysis.settings.links import encode
from rootunroot.plot.theme import theme_for
from tests.app.visits import PAGE, visit_of
from tests.teaching.pictures import Shown

SIGNALS = ["heavisine", "blocks"]
# Each choice of release 0.2.0, and each slider's ends and default.
RELEASED = {
    "five-steps": {"step": [1, 2, 3, 4, 5], "n": [128, 512, 4096], "bins": [16, 32, 64, 128]},
    "why-the-root": {"constant": [0, 0.6, 1], "rate": [0.1, 4, 10], "total": [0, 1000, 50]},
    "one-count": {"rate": [0.5, 3, 30], "level": [0.9, 0.95, 0.99]},
    "against-the-kernel": {"density": ["sine", "quartic", "parabola"], "n": [500, 5000, 50_000]},
    "wavelets": {
        "signal": SIGNALS,
        "n": [6000, 50_000],
        "bins": [512, 1024, 4096],
        "rule": ["neighblock", "blockjs"],
    },
    "why-densities-are-hard": {"signal": SIGNALS, "n": [1024, 4096, 65_536], "snr": [0.2, 7]},
    "bands": {
        "kind": ["pointwise", "simultaneous"],
        "n": [1000, 5000, 25_000],
        "level": [0.8, 0.95, 0.99],
    },
    "two-queues": {"evening": [0, 0.5, 1], "spread": [0, 0.2, 0.4], "days": [10, 40, 160]},
    "far-out": {
        "x": [2, 52, 70],
        "y": [-2, 0.5, 12],
        "bandwidth": [5, 14, 30],
        "degree": [0, 1, 2],
    },
    "bias-and-variance": {
        "degree": [0, 1, 2, 3],
        "weights": ["none", "robust", "inverse"],
        "design": [0, 1, 2],
        "bandwidth": [0.05, 0.12, 0.24],
    },
    "simulation-study": {"curve": ["root", "bump"]},
    "elephants": {"toward": [0, 0.5, 1]},
}


def opened(folder, lesson, search=""):
    visit = visit_of(folder)
    PAGE["Learn"].open(visit, {"path": f"/learn/{lesson}", "search": search})
    assert not visit.complaints
    return visit


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_draws_at_every_corner_of_its_controls(name):
    lesson = LESSONS[name]
    assert len(lesson.controls) <= 4
    ends = [
        [next(iter(c.labels)), list(c.labels)[-1]] if isinstance(c, Choice) else [c.low, c.high]
        for c in lesson.controls.values()
    ]
    said = set()
    for corner in product(*ends):
        values = dict(zip(lesson.controls, corner, strict=True))
        picture = lesson.draw({**values, "seed": 4, "done": 1}, theme_for())
        assert picture.figure["data"]
        assert not {"nan", "inf"} & set(picture.says.replace(",", " ").replace(".", " ").split())
        said.add(picture.says)
    assert len(said) > 1


@pytest.mark.parametrize("name", RELEASED)
def test_a_link_with_any_value_of_the_last_release_opens(tmp_path, name):
    for control, values in RELEASED[name].items():
        for value in values:
            linked = {control: value, "seed": 999_999}
            place = place_of(opened(tmp_path, name, encode(linked)))
            assert place.lesson.name == name
            assert linked.items() <= place.values.items()


def test_a_link_may_write_a_whole_number_with_a_point(tmp_path):
    visit = opened(tmp_path, "five-steps", "?step=5.0&n=512.0&bins=64.0")
    assert "Squared error" in Shown("five-steps", **place_of(visit).values).says


def explored(folder, lesson, values, batches=1):
    """What Explore shows after a press on the lesson's "Open in Explore"."""
    visit = opened(folder, lesson, encode(values))
    for _ in range(batches - 1):
        PAGE["Learn"].all_actions()["lesson-batch"](visit, None)
    href = PAGE["Learn"].all_props(visit)["lesson-explore.href"]
    tab = visit_of(folder)
    PAGE["Explore"].open(tab, {"path": "/", "search": urlsplit(href).query, "is_first": True})
    return exploration(tab)


@pytest.mark.parametrize(
    ("name", "values", "curve"),
    [
        ("five-steps", {"step": 5, "seed": 7, "n": 512}, "Root-unroot"),
        ("five-steps", {"step": 5, "way": "brown"}, "Root-unroot"),
        ("five-steps", {"step": 5, "way": "brown", "bins": 16, "seed": 0}, "Root-unroot"),
        ("wavelets", {"seed": 3, "n": 6000}, "Wavelet"),
        ("wavelets", {"signal": "blocks", "bins": 512, "rule": "blockjs"}, "Wavelet"),
    ],
)
def test_explore_opens_on_the_lessons_curve(tmp_path, name, values, curve):
    drawn = Shown(name, **values).trace(curve)
    fit = explored(tmp_path, name, values).fit
    assert fit.pdf(drawn["x"]) == pytest.approx(drawn["y"], abs=1e-3)


def test_explore_opens_on_the_lessons_histogram(tmp_path):
    values = {"signal": "blocks", "n": 1024, "seed": 5}
    heights = Shown("why-densities-are-hard", **values).panel(2)[0]["y"]
    fit = explored(tmp_path, "why-densities-are-hard", values).fit
    assert fit.counts / fit.counts.mean() == pytest.approx(heights)


@pytest.mark.parametrize("kind", ["pointwise", "simultaneous"])
@pytest.mark.parametrize("seed", [1, 999_999])
def test_explore_opens_on_the_band_that_is_shown(tmp_path, kind, seed):
    values = {"kind": kind, "level": 0.8, "n": 1000, "seed": seed}
    lower, upper = Shown("bands", done=3, **values).panel(1)[:2]
    result = explored(tmp_path, "bands", values, batches=3)
    band = result.fit.band(result.level, result.band_kind)
    assert np.array([band.lower, band.upper]) == pytest.approx(
        np.array([lower["y"], upper["y"]]), abs=1e-5
    )
