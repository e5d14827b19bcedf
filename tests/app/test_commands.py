import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import rootunroot as ru
from rootunroot.cli import main
from tests.samples import stamps

STAMPS = stamps(3000)


@pytest.fixture
def log(write):
    queues = ["=SUM(A1)", "Sales", "Sales"]
    return write(["time,queue", *(f"{t},{queues[i % 3]}" for i, t in enumerate(STAMPS))])


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_inspect_as_json(log):
    receipt = json.loads(
        run("inspect", log, "--json", "--where", "queue=sales", "--group", "queue").stdout
    )
    assert (receipt["rows"], receipt["arrivals"], receipt["merged"], receipt["skipped"]) == (
        3000,
        2000,
        0,
        1000,
    )
    assert receipt["first"] == STAMPS[1].isoformat()
    assert sum(receipt["per_hour"]) == receipt["groups"]["Sales"] == 2000


def test_estimate_writes_what_the_library_computes(log, tmp_path):
    out = tmp_path / "curve.csv"
    options = ["--bins", 34, "--smoother", "kernel", "--amount", 45, "--weights", -0.5]
    result = run("estimate", log, *options, "--hours", "7-24", "--out", out)
    fit = ru.read_arrivals(log, hours="7-24").estimate(34, ru.Kernel(0.75), -0.5)
    table = pd.read_csv(out)
    assert f"{fit.n:,.0f} arrivals over 20 days" in result.stdout
    assert table["time"][0] == "07:15:00"
    np.testing.assert_allclose(table["density_upper"], fit.band().upper)
    np.testing.assert_allclose(table["per_30_min"], fit.rate(fit.centers) / 2)


def test_a_label_that_looks_like_a_formula_stays_text(log, tmp_path):
    run("estimate", log, "--group", "queue", "--out", tmp_path / "out.csv")
    totals = pd.read_csv(tmp_path / "out.csv").groupby("group")["count"].sum()
    assert totals.to_dict() == {"'=SUM(A1)": 1000, "Sales": 2000}


def test_out_never_overwrites_an_input(log):
    before = log.read_bytes()
    alias = log.with_name("alias.csv")
    alias.hardlink_to(log)
    result = run("estimate", log, "--out", alias)
    assert (result.exit_code, log.read_bytes()) == (1, before)
    assert "overwrite" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--bins", "1"], "number of bins"),
        (["--bins", "lots"], "number of bins"),
        (["--smoother", "magic"], "smoother must be"),
        (["--weights", "heavy"], "weights must be"),
        (["--amount", "-1"], "above zero"),
        (["--time", "nope"], "no column"),
        (["--out", "no/such/folder.csv"], "No such file"),
        (["absent.csv"], "absent.csv"),
    ],
)
def test_an_error_is_one_plain_line(log, arguments, cause):
    result = run("estimate", log, *arguments)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_text_from_a_file_cannot_drive_the_terminal(write):
    path = write(["time", *map(str, STAMPS), "\x1b]0;title\x07"])
    assert '"?]0;title?"' in run("inspect", path).stdout


def test_the_library_loads_neither_dash_nor_statsmodels():
    code = (
        "import sys, rootunroot as ru; [getattr(ru, name) for name in ru.__all__];"
        "print({'dash', 'plotly', 'statsmodels'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
