"""What release 0.2.0 gave its users still opens and runs. The files are its own output."""

import json
from pathlib import Path

import pytest

import rootunroot as ru
from rootunroot.analysis.settings.file import read_settings
from rootunroot.teaching.simulate import call_log, served_log
from tests.app.test_commands import run

RELEASED = Path(__file__).with_name("released")
FORMAT_1 = RELEASED / "settings-format-1.json"


def entries(stored):
    parts = {name: part for name, part in stored.items() if isinstance(part, dict)}
    return {(name, key): value for name, part in parts.items() for key, value in part.items()}


def test_a_format_1_file_opens_whole():
    stored, opened = (
        json.loads(FORMAT_1.read_text()),
        read_settings(FORMAT_1.read_bytes()).written(),
    )
    assert opened["axis"] == stored["axis"]
    assert entries(stored).items() <= entries(opened).items()


def test_a_coming_date_left_out_in_a_format_1_file_is_still_closed():
    plan = read_settings(FORMAT_1.read_bytes()).plan.forecast_part()
    totals = ru.forecast(ru.read_arrivals(call_log(days=42, volume=0.2)), plan).totals()
    assert totals.loc[totals["mean"] == 0, "date"].astype(str).tolist() == ["2026-04-15"]


@pytest.mark.slow
def test_a_format_1_file_runs_and_is_saved_again_without_one_days_values(tmp_path):
    served_log(days=42, volume=0.5).to_csv(log := tmp_path / "log.csv", index=False)
    new = tmp_path / "new.json"
    result = run("review", log, "--settings", FORMAT_1, "--days", 3, "--save-settings", new)
    assert "Not done" not in result.stdout
    expected = {**entries(json.loads(FORMAT_1.read_text())), ("plan", "days"): 3}
    saved = entries(json.loads(new.read_text()))
    for passing in (("plan", "start"), ("plan", "so_far")):
        assert expected.pop(passing)
        assert passing not in saved
    assert expected.items() <= saved.items()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "result"),
    [("explore", "table"), ("compare", "comparisons"), ("plan", "forecast"), ("smooth", "table")],
)
def test_a_script_from_copy_as_python_runs(page, result):
    names = {}
    exec((RELEASED / f"{page}-0.2.0.txt").read_text(), names)
    assert len(names[result]) > 1
