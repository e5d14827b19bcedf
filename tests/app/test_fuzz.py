"""Whatever is typed gives a result or an InputError, never a traceback."""

import json
from dataclasses import fields
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd
import pytest
from click.testing import CliRunner

import rootunroot as ru
from components.lessons import LESSONS
from components.pages import learn, smooth, smooth_controls
from rootunroot.analysis.review import ReviewSettings
from rootunroot.analysis.settings.fit import FitSettings
from rootunroot.analysis.settings.links import MANGLED, from_explore_link
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.analysis.uploads.store import Store
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.cli import main
from rootunroot.plot.theme import theme_for
from rootunroot.teaching.simulate import call_log

ODD = [None, True, -1, 0, 2.5, 1e300, 10**30, float("nan"), "", "x", "7-", "²", [], [[1]], {"a": 1}]
TRIES = 5  # texts for each option
PARTS = {name: part for name, part in vars(ReviewSettings()).items() if name != "axis"}
TOPICS = {"compare": ["compare"], "plan": ["staffing"]}


@pytest.fixture(scope="module")
def datasets():
    return Datasets(Store(Path("unused")))


def is_refused(action, *given):
    try:
        action(*given)
    except ru.InputError as error:
        assert len(str(error)) > 15
        return True
    return False


@pytest.mark.parametrize(
    ("part", "name"), [(part, f.name) for part, own in PARTS.items() for f in fields(own)]
)
def test_each_entry_of_a_settings_file(datasets, part, name):
    def use(value):
        stored = {"format": 1, "compare": {"by": "recent", "recent_weeks": 2}}
        stored[part] = {**stored.get(part, {}), name: value}
        settings = ReviewSettings.from_text(json.dumps(stored))
        if part == "reading":
            ru.read_arrivals(pd.DataFrame({"t": ["2026-01-05 09:00"]}), **vars(settings.reading))
        for topic in TOPICS.get(part, ["arrivals"]):
            datasets.review(Dataset(), settings).topic(topic)

    refused = [is_refused(use, value) for value in ODD]
    assert any(refused) or name in (
        "keep_midnight",
        "sheet",
        "groups",
        "degree",
        "kernel",
        "wavelet",
        "rule",
    )


@pytest.mark.parametrize(
    "name", ["example", "n", "seed", "axis", *vars(FitSettings()), *vars(Filters())]
)
def test_each_entry_of_a_link(datasets, name):
    links = [urlencode({name: json.dumps(value)}) for value in ODD]
    refused = [is_refused(from_explore_link, link, datasets) for link in links]
    assert any(refused) or name in ("degree", "kernel", "wavelet", "rule")


@pytest.mark.parametrize("name", smooth_controls.LINKED)
def test_each_entry_of_a_link_to_smooth(datasets, name, monkeypatch):
    told = []
    monkeypatch.setattr(smooth, "set_props", lambda _, props: told.extend(props.values()))
    given = {**smooth_controls.LINKED, "x": "dose", "y": "response", "link": None, "display": None}
    given["table"] = Dataset().to_json()
    for value in [*ODD, {"rows": [10**9], "regions": [[[1, 2]]]}, {"regions": [[]]}]:
        opened = ["/smooth", "?" + urlencode({name: json.dumps(value)})]
        assert smooth._linked(datasets, {**given, "opened-at": opened})["plots.figure"]
    assert MANGLED in told


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_each_entry_of_a_link_to_a_lesson(lesson):
    for name in (*lesson.controls, "seed"):
        links = (urlencode({name: json.dumps(value)}) for value in ODD)
        opened = [learn._opened(f"learn/{lesson.name}", link) for link in links]
        assert sum(not is_sound for _, _, is_sound in opened) >= len(ODD) - 3
        for values in (values for _, values, is_sound in opened if is_sound):
            assert lesson.draw({**values, "done": 1}, theme_for(None)).says


@pytest.mark.parametrize("command", ["estimate", "smooth", "review"])
def test_each_option_of_a_command(command, tmp_path, rng):
    log = call_log(days=21, volume=0.05)
    log["talk"] = rng.poisson(200, len(log))
    log.to_csv(file := tmp_path / "log.csv", index=False)
    start = [command, str(file), *["--x", "time of day", "--y", "talk"] * (command == "smooth")]
    texts = [
        "-1",
        "0",
        "2.5",
        "1e300",
        "1e-30",
        "9" * 30,
        "nan",
        "inf",
        "",
        "x",
        "7-",
        "²",
        "a=b",
        "0001-01-01",
    ]
    statuses = set()
    for option in main.commands[command].params[1:]:
        if not option.is_flag and option.type.name != "file":
            for text in rng.choice(texts, TRIES, replace=False):
                result = CliRunner().invoke(main, [*start, f"{option.opts[0]}={text}"])
                assert not isinstance(result.exception, Exception), (option.name, text)
                statuses.add(result.exit_code)
    assert {0, 1} <= statuses


def test_damaged_stamps_are_read_rightly_or_counted_as_skipped(rng):
    sound = pd.date_range("2026-03-02 08:00", periods=200, freq="173s")
    for spelling in ("%Y-%m-%d %H:%M:%S", "%d %b %Y %I:%M %p", "%Y/%m/%d %H:%M"):
        stamps = list(sound.strftime(spelling))
        for row in rng.choice(len(stamps), 6, replace=False):
            at = rng.integers(len(stamps[row]))
            stamps[row] = stamps[row][:at] + rng.choice(list("x:/-²'\\%")) + stamps[row][at + 1 :]
        receipt = ru.read_arrivals(pd.DataFrame({"when": stamps})).receipt
        assert receipt.used + receipt.skipped == 200
        assert receipt.used >= 194
