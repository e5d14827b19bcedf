import datetime as dt
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import rootunroot as ru
from rootunroot.analysis.review import ReviewSettings
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.analysis.uploads.store import Store
from rootunroot.teaching.simulate import call_log
from tests.app.test_commands import run

# A file saved in format 1. Every later release must open it whole.
FORMAT_1 = {
    "format": 1,
    "reading": {
        "time": ["call time"],
        "count": None,
        "id": "none",
        "day_first": None,
        "decimal": None,
        "sheet": None,
        "timezone": "Europe/Oslo",
        "keep_midnight": False,
    },
    "filters": {
        "hours": "07:00-22:00",
        "weekdays": "mon,tue,wed,thu,fri",
        "where": {"queue": ["Support", "Billing"]},
        "since": "2026-03-03",
        "until": None,
        "without": ["2026-03-11"],
        "holidays": "NO",
    },
    "axis": "day",
    "fit": {
        "bins": 60,
        "smoother": "spline",
        "amount": 12,
        "degree": 1,
        "kernel": "gaussian",
        "wavelet": "sym8",
        "rule": "neighblock",
        "weights": "robust",
        "unroot": "exact",
        "band": "simultaneous",
        "level": 0.9,
        "minutes": 15,
    },
    "compare": {"by": "queue", "groups": ["Support", "Billing"], "on": "volume", "recent_weeks": 2},
    "plan": {
        "minutes": 60,
        "days": 5,
        "start": None,
        "so_far": "",
        "handle_seconds": None,
        "wrap_seconds": 30,
        "target": 0.9,
        "within_seconds": 15,
        "patience_seconds": 100,
        "shrinkage": 0.25,
        "max_occupancy": 0.85,
    },
}


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    calls = call_log(days=42, volume=0.5).replace({"Sales": "=1+</script>"})
    calls["Talk time (min)"] = np.resize([0, 1, 2, 3, 4, 5, 6], len(calls))
    calls["caller"] = [f"secret{i}" for i in range(len(calls))]
    calls.to_csv(path := tmp_path_factory.mktemp("review") / "calls.csv", index=False)
    return path


def test_format_1_opens_whole_and_runs(log, write, tmp_path):
    assert json.loads(ReviewSettings.from_text(json.dumps(FORMAT_1)).to_text()) == FORMAT_1
    settings = write(json.dumps(FORMAT_1), "settings.json")
    result = run(
        "review", log, "--settings", settings, "--days", 3, "--save-settings", tmp_path / "new.json"
    )
    assert "Billing differs from Support in volume" in result.stdout
    assert "Answering 90% within 15 s" in result.stdout
    assert "not done" not in result.stdout
    assert json.loads((tmp_path / "new.json").read_text()) == {
        **FORMAT_1,
        "plan": {**FORMAT_1["plan"], "days": 3},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1]", "not a settings file"),
        ('{"format": 2}', "newer"),
        ('{"format": 1, "plan": {"speed": 1}}', "does not fit"),
        ('{"format": 1, "plan": {"days": 0}}', "number of days"),
    ],
)
def test_a_bad_settings_file_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        ReviewSettings.from_text(text)


def test_staff_uses_answered_calls_and_the_librarys_forecast(log, tmp_path):
    result = run("staff", log, "--wrap-seconds", 30, "--out", tmp_path / "staff.csv")
    assert '210 s ("Talk time (min)" in minutes' in result.stdout
    monday = pd.read_csv(tmp_path / "staff.csv")[16:40]
    calls = ru.fit_days(ru.read_arrivals(log).table()).forecast("2026-04-13")["mean"][16:40]
    np.testing.assert_allclose(monday["calls"], calls)
    assert (
        monday["scheduled"].tolist()
        == ru.staff(calls, 30, 240, shrinkage=0.3, max_occupancy=0.9).scheduled.tolist()
    )
    assert (monday["busy_day_scheduled"] >= monday["scheduled"]).all()


def test_an_export_that_ends_this_morning_updates_the_afternoon(log, write):
    lines = [
        line for line in log.read_text().split("\n") if line < "2026-04-10 11:00" or line[0] == "c"
    ]
    result = run("forecast", write(lines), "--days", 1)
    assert "to come, 10 Apr 2026" in result.stdout
    assert "updated by its first 22 intervals" in result.stdout


def test_the_workbook_has_real_cells_and_no_formulas(log, tmp_path):
    run("review", log, "--by", "queue", "--out", out := tmp_path / "review.xlsx")
    with out.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }
    assert {
        "Findings",
        "Curve",
        "Groups",
        "Forecast",
        "Staffing",
        "Staffing by day",
        "Backtest",
        "Receipt",
        "Settings",
    } <= set(sheets)
    assert sheets["Forecast"][21][:2] == [dt.date(2026, 4, 13), dt.time(10)]
    assert isinstance(sheets["Forecast"][21][2], float)
    assert sheets["Groups"][3][0] == "=1+</script>"
    with zipfile.ZipFile(out) as parts:
        assert not any(
            b"<f>" in parts.read(name) or b"secret" in parts.read(name) for name in parts.namelist()
        )


def test_the_csv_and_the_report_keep_labels_as_text_and_hold_no_rows(log, tmp_path):
    run("compare", log, "--by", "queue", "--out", tmp_path / "a.csv", "--out", tmp_path / "a.html")
    assert "'=1+</script>" in set(pd.read_csv(tmp_path / "a.csv")["group"])
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "=1+&lt;/script&gt;" in page
    assert "=1+</script>" not in page
    assert "secret1" not in page


def test_staffing_by_day_adds_up_its_intervals(tmp_path):
    plan = Datasets(Store(tmp_path)).review(Dataset(), ReviewSettings()).plan
    people = plan.staffing["scheduled"].to_numpy().reshape(7, 48)
    assert plan.staffing_by_day["scheduled_hours"].tolist() == (people.sum(axis=1) / 2).tolist()
    assert plan.staffing_by_day["people_at_the_peak"].tolist() == people.max(axis=1).tolist()
