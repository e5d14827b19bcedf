import datetime as dt
import zipfile

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from rootunroot.analysis.settings.file import read_settings
from rootunroot.teaching.simulate import call_log
from tests.app.test_commands import run


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    calls = call_log(days=42, volume=0.5).replace({"Sales": "=1+</script>"})
    calls["Talk time (min)"] = np.resize([0, 1, 2, 3, 4, 5, 6], len(calls))
    calls["caller"] = [f"secret{i}" for i in range(len(calls))]
    calls.to_csv(path := tmp_path_factory.mktemp("review") / "calls.csv", index=False)
    return path


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1]", "not a settings file"),
        ('{"format": 99}', "newer"),
        ('{"format": 1, "plan": {"speed": 1}}', "does not fit"),
        ('{"format": 1, "plan": {"days": 0}}', "days must be at least 1"),
    ],
)
def test_a_bad_settings_file_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_settings(text)


def test_a_word_for_false_in_a_settings_file_is_false():
    assert (
        read_settings('{"format": 1, "reading": {"keep_midnight": "false"}}').reading.keep_midnight
        is False
    )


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
