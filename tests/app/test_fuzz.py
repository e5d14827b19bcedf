"""Whatever is typed gives a result or an InputError, never a traceback."""

import json
from urllib.parse import urlencode

import pandas as pd
import pytest
from click.testing import CliRunner

import rootunroot as ru
from components.lessons import LESSONS
from components.server.actions import SHARED_ACTIONS
from rootunroot.analysis.settings.all import REVIEW_PARTS, AllSettings
from rootunroot.analysis.settings.file import read_settings
from rootunroot.analysis.settings.links import MANGLED
from rootunroot.cli import command_called, main
from rootunroot.teaching.simulate import call_log
from tests.app.visits import PAGE, visit_of

pytestmark = pytest.mark.slow

ODD = [None, True, -1, 0, 2.5, 1e300, 10**30, float("nan"), "", "x", "7-", "²", [], [[1]], {"a": 1}]
TRIES = 5  # texts for each option
TOPICS = {"compare": "comparison", "plan": "staffing", "service": "service"}


def names_of(*parts):
    return [name for part in parts for name in AllSettings().part(part).written()]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Makes a new tab's visit. They share the caches."""
    first = visit_of(tmp_path_factory.mktemp("fuzz"))
    return lambda: type(first)(first.datasets, first.state, first.theme)


def is_refused(action, *given):
    try:
        action(*given)
    except ru.InputError as error:
        assert len(str(error)) > 15
        return True
    return False


@pytest.mark.parametrize(
    ("part", "name"), [(part, name) for part in REVIEW_PARTS for name in names_of(part)]
)
def test_each_entry_of_a_settings_file(example, part, name):
    def use(value):
        stored = {"format": 1, "compare": {"by": "recent", "recent_weeks": 2}}
        stored[part] = {**stored.get(part, {}), name: value}
        settings, visit = read_settings(json.dumps(stored)), example()
        if part == "reading":
            frame = pd.DataFrame({"t": ["2026-01-05 09:00"]})
            ru.read_arrivals(frame, **settings.reading.not_default())
        else:
            visit.change(visit.state.replaced(settings=settings))
            visit.topic(TOPICS.get(part, "arrivals")).sentences()

    assert any([is_refused(use, value) for value in ODD])  # noqa: C419  Each must be tried.


@pytest.mark.parametrize(
    ("page", "name"),
    [
        *(("Explore", name) for name in ("axis", *names_of("example", "fit", "filters"))),
        *(
            ("Smooth", name)
            for name in (*names_of("smooth"), "exponent", "ticks", "gone", "kernel-at")
        ),
    ],
)
def test_each_entry_of_a_link(example, page, name):
    refusals = set()
    for value in [*ODD, {"rows": [10**9], "regions": [[[1, 2]]]}, {"regions": [[]]}]:
        visit, search = example(), urlencode({name: json.dumps(value)})
        try:
            PAGE[page].open(visit, {"search": f"?{search}", "is_first": True})
        except ru.InputError as error:
            refusals.add(str(error))
        else:
            assert PAGE[page].all_props(visit)["problem.children"] is None
    assert refusals == {MANGLED}


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_each_entry_of_a_link_to_a_lesson(example, lesson):
    for name in (*lesson.controls, "seed"):
        refused = 0
        for value in ODD:
            visit, search = example(), urlencode({name: json.dumps(value)})
            PAGE["Learn"].open(visit, {"path": f"/learn/{lesson.name}", "search": search})
            refused += bool(visit.complaints)
            assert visit.complaints or PAGE["Learn"].all_props(visit)["lesson-says.children"]
        assert refused >= len(ODD) - 3


@pytest.mark.parametrize("page", PAGE)
def test_each_action_of_a_page(example, page, rng):
    """A browser can send any value, and the page must still be shown afterwards."""
    own, refused = PAGE[page], 0
    actions = {**SHARED_ACTIONS, **own.all_actions(), "open": own.open, "download": own.download}
    for act in actions.values():
        for choice in rng.choice(len(ODD), TRIES, replace=False):
            visit = example()
            before = visit.state
            if is_refused(act, visit, ODD[choice]):
                refused += 1
            elif visit.state != before:
                assert own.all_props(visit)
    assert refused > len(SHARED_ACTIONS)


@pytest.mark.parametrize("command", ["estimate", "smooth", "review"])
def test_each_option_of_a_command(command, tmp_path, rng):
    log = call_log(days=21, volume=0.05)
    log["talk"] = rng.poisson(200, len(log))
    log.to_csv(file := tmp_path / "log.csv", index=False)
    start = [
        command,
        str(file),
    ]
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
    for option in command_called(command).params[1:]:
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
