"""The lines from "Copy as Python" give the numbers that the pages show."""

import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rootunroot.analysis.comparing import CompareSettings
from rootunroot.analysis.plan import PlanSettings
from rootunroot.analysis.review import ReviewSettings
from rootunroot.analysis.settings.fit import FitSettings
from rootunroot.analysis.smoothing import SmoothSettings
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.analysis.uploads.store import Store
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.export import script
from rootunroot.teaching.simulate import call_log

GROUP, LABELS = 'it\'s "{queue}"', ["a'); 1/0 #", "<b>\\n"]


@pytest.fixture
def datasets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Datasets(Store(tmp_path))


@pytest.fixture
def upload(datasets, tmp_path):
    times = call_log(days=28).select_dtypes("datetime").iloc[:, 0]
    rng = np.random.default_rng(0)
    log = {
        "time": times,
        GROUP: rng.choice(LABELS, len(times)),
        "talk_seconds": rng.poisson(3, len(times)) * 60,
    }
    path = tmp_path / "Ann's calls.csv.gz"
    path.write_bytes(gzip.compress(pd.DataFrame(log)[:-300].to_csv(index=False).encode()))
    return datasets.from_files([path], Reading())


def run(write, datasets, dataset, result):
    names = {}
    exec(write(dataset, datasets.file_names(dataset), result), names)
    return names


@pytest.mark.parametrize(
    "fit",
    [
        FitSettings(),
        FitSettings(bins=60, smoother="kernel", amount=25, level=0.9, band="pointwise"),
        FitSettings(weights="robust", degree=2, unroot="square"),
        FitSettings(smoother="wavelet", wavelet="db4"),
    ],
)
def test_explore(datasets, upload, fit):
    filters = Filters.parse("8-20", "mon-thu", {GROUP: LABELS[0]})
    for dataset, own in ((upload, filters), (Dataset(example="claw", seed=3), Filters())):
        settings = ReviewSettings(
            filters=own, fit=fit if own.hours or not fit.amount else replace(fit, amount=0.02)
        )
        result = datasets.review(dataset, settings).exploration
        table = run(script.explore_script, datasets, dataset, result)["table"]
        pd.testing.assert_frame_equal(table, result.fit.to_frame(fit.level, fit.band))


@pytest.mark.parametrize("by", [GROUP, "weekday", "recent"])
def test_compare(datasets, upload, by):
    settings = ReviewSettings(
        filters=Filters.parse(weekdays="mon-wed", where={GROUP: LABELS}),
        axis="week",
        compare=CompareSettings(by, on="volume", recent_weeks=2),
    )
    found = datasets.review(upload, settings).comparing
    again = run(script.compare_script, datasets, upload, found)["comparisons"]
    assert again.keys() == found.comparisons.keys()
    for name, comparison in found.comparisons.items():
        np.testing.assert_array_equal(again[name].lower, comparison.lower)


def test_plan_with_a_day_under_way_a_closed_day_and_a_short_first_interval(datasets, upload):
    last = datasets.open(upload).table().index[-1]
    filters = Filters.parse("8:15-20", without=[(last + pd.Timedelta(days=2)).date()])
    settings = ReviewSettings(filters=filters, plan=PlanSettings(wrap_seconds=30))
    plan = datasets.review(upload, settings).plan
    assert plan.so_far is not None
    names = run(script.plan_script, datasets, upload, plan)
    np.testing.assert_allclose(names["forecast"]["upper"], plan.forecast["upper"])
    np.testing.assert_array_equal(names["staffing"].scheduled, plan.staffing["scheduled"])


def test_smooth(datasets, upload):
    for dataset, settings in (
        (Dataset(), SmoothSettings("dose", "response", weights="robust", without_rows=(3, 301))),
        (upload, SmoothSettings("time of day", "talk_seconds", degree=2, without_zeros=True)),
    ):
        result = datasets.smoothing(dataset, settings)
        table = run(script.smooth_script, datasets, dataset, result)["table"]
        pd.testing.assert_frame_equal(table, result.curve.to_frame())
