"""The lines from "Copy as Python" give the numbers that the pages show."""

import gzip

import numpy as np
import pandas as pd
import pytest

from components.pages.smooth.table import smoothing
from rootunroot.teaching.simulate import call_log
from tests.app.visits import run_script, visit_of

GROUP, LABELS = 'it\'s "{queue}"', ["a'); 1/0 #", "<b>\\n"]

pytestmark = pytest.mark.slow


@pytest.fixture
def upload(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    times = call_log(days=28).select_dtypes("datetime").iloc[:, 0]
    rng = np.random.default_rng(0)
    log = {
        "time": times,
        GROUP: rng.choice(LABELS, len(times)),
        "talk_seconds": rng.poisson(3, len(times)) * 60,
    }
    path = tmp_path / "Ann's calls.csv.gz"
    path.write_bytes(gzip.compress(pd.DataFrame(log)[:-300].to_csv(index=False).encode()))
    return path


@pytest.mark.parametrize(
    "fit",
    [
        {},
        {"bins": 60, "smoother": "kernel", "amount": 25, "level": 0.9, "band": "pointwise"},
        {"weights": "robust", "degree": 2, "unroot": "square"},
        {"smoother": "wavelet", "wavelet": "db4"},
    ],
)
def test_explore(tmp_path, upload, fit):
    filters = {"hours": "8-20", "weekdays": "mon-thu", "where": {GROUP: LABELS[0]}}
    narrow = {**fit, "amount": 0.02} if "amount" in fit else fit
    for visit in (
        visit_of(tmp_path, upload, filters=filters, fit=fit),
        visit_of(tmp_path, example={"example": "claw", "seed": 3}, fit=narrow),
    ):
        shown = visit.topic("arrivals").result
        table = run_script(visit, "Explore")["table"]
        pd.testing.assert_frame_equal(table, shown.fit.to_frame(shown.level, shown.band_kind))


@pytest.mark.parametrize("by", [GROUP, "weekday", "recent"])
def test_compare(tmp_path, upload, by):
    visit = visit_of(
        tmp_path,
        upload,
        filters={"weekdays": "mon-wed", "where": {GROUP: LABELS}},
        axis="week",
        compare={"by": by, "on": "volume", "recent_weeks": 2},
    )
    found, again = visit.topic("comparison").result, run_script(visit, "Compare")["comparisons"]
    assert again.keys() == found.comparisons.keys()
    for name, comparison in found.comparisons.items():
        np.testing.assert_array_equal(again[name].lower, comparison.lower)


def test_smooth(tmp_path, upload):
    for visit in (
        visit_of(tmp_path, smooth={"weights": "robust", "without_rows": (3, 301)}),
        visit_of(tmp_path, upload, filters={"hours": "8-20"}, smooth={"degree": 2}),
    ):
        table = run_script(visit, "Smooth")["table"]
        pd.testing.assert_frame_equal(table, smoothing(visit).curve.to_frame())
