"""Known arrivals, written as public bodies and reporting tools write them."""

import json
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

import rootunroot as ru
from rootunroot.arrivals.columns.column import Column
from tests.samples import assert_read, stamps

STAMPS = stamps(150, hours=(0, 24))
MINUTES = [t.replace(second=0) for t in STAMPS]
HOURS = [t.replace(minute=0, second=0) for t in STAMPS]
DAYS = pd.date_range("2021-03-01", periods=14)
COUNTS = np.random.default_rng(0).poisson(40, (len(DAYS), 24))


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("%m/%d/%Y %H:%M:%S %p", STAMPS),
        ("%Y/%m/%d %p %I:%M:%S", STAMPS),
        ("%Y年%m月%d日 %H時%M分%S秒", STAMPS),
        ("%d%b%y:%H:%M:%S", STAMPS),
        ("%Y:%m:%d %H:%M:%S", STAMPS),
        ("%Y-%m-%d %H:%M:%S +0100 CET", STAMPS),
        ("%m/%d/%Y %H%M", MINUTES),
        ("%Y%m%d%H", HOURS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_stamp(write, form, expected):
    assert_read(ru.read_arrivals(write(["when", *(t.strftime(form) for t in STAMPS)])), expected)


@pytest.mark.parametrize("place", ["America/New_York", "ET", "Eastern Standard Time"])
def test_a_stamp_that_names_its_place(write, place):
    times = stamps(150, hours=(8, 18))
    path = write(["when", *(f"{t} {place}" for t in times)])
    assert_read(ru.read_arrivals(path), times)
    in_utc = pd.DatetimeIndex(times).tz_localize("America/New_York").tz_convert(None)
    assert_read(ru.read_arrivals(path, timezone="UTC"), in_utc)


def test_excel_serials_need_no_name_but_prices_are_not_dates(write, rng):
    serials = (f"{(t - datetime(1899, 12, 30)) / timedelta(days=1):.10f}" for t in STAMPS)
    assert_read(ru.read_arrivals(write(["Opened", *serials])), STAMPS)
    for decimals in (0, 2, 8):
        prices = rng.normal(44_000, 500, 200).round(decimals)
        assert Column.of(0, "x", list(map(str, prices))).role == "number"


@pytest.mark.parametrize(
    ("header", "form", "expected"),
    [
        ("Date,Time,Half", "%Y-%m-%d,%I:%M,%p", MINUTES),
        (None, "%m/%d/%Y %I:%M:%S %p sales", STAMPS),
        ("Date,Time", "%Y-%m-%d,%I%M%p", MINUTES),
        ("OCC_YEAR,OCC_MONTH,OCC_DAY,OCC_HOUR", "%Y,%B,%d,%H", HOURS),
        ("an;mois;jour;hrmn", "%Y;%m;%d;%H:%M", MINUTES),
        ("#YY MM DD hh mm", "%Y %m %d %H %M", MINUTES),
        ("Datum;Tid", "%Y-%m-%d;%H.%M", MINUTES),
        ("Datum;Aika", "%d.%m.%Y;%H.%M.%S", STAMPS),
        ("Date,Time", "%Y-%m-%d,%H%M hrs", MINUTES),
        ("Fecha;Rango", "%d/%m/%Y;DE %H:00 A %H:59", HOURS),
        ("kind^at", "a^%Y-%m-%d %H:%M:%S", STAMPS),
        ('"kind,""at"""', '"a,""%Y-%m-%d %H:%M:%S"""', STAMPS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_time_in_several_cells(write, header, form, expected):
    rows = [t.strftime(form) for t in STAMPS]
    assert_read(ru.read_arrivals(write([header, *rows] if header else rows)), expected)


def test_months_that_the_sample_lacks_are_read_by_name(write):
    year = [t.replace(minute=0, second=0) for t in stamps(9000, days=365)]
    lines = ["Year,Month,Day,Hour", *(f"{t:%Y,%b,%d,%H}" for t in year)]
    assert_read(ru.read_arrivals(write(lines), count="none", keep_midnight=True), year)


def test_years_are_not_a_clock(write):
    lines = (f"{1812 + i // 12},{1812 + i // 12}-{i % 12 + 1:02}-01" for i in range(500))
    assert ru.read_arrivals(write(["n,date", *lines])).receipt.time == ["date"]


ROWS = [[index, str(t)] for index, t in enumerate(STAMPS)]
FRAME = pd.DataFrame(ROWS, columns=["id", "at"])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([["id", "at"], *ROWS]),
        json.dumps({"meta": {"columns": [{"name": "id"}, {"name": "at"}]}, "data": ROWS}),
        FRAME.to_json(),
        FRAME.to_json(orient="split"),
        FRAME.to_xml(index=False),
        FRAME.to_xml(index=False, attr_cols=["id", "at"]),
        "".join(f"Line {n} of the licence\n" for n in range(130)) + FRAME.to_csv(index=False),
    ],
    ids=range(7),
)
def test_rows_in_other_wrappings(write, content):
    arrivals = ru.read_arrivals(write(content))
    assert_read(arrivals, STAMPS)
    assert (arrivals.receipt.time, arrivals.receipt.skipped) == (["at"], 0)


@pytest.mark.parametrize("is_grid", [True, False])
@pytest.mark.parametrize(
    "label",
    [
        lambda hour: f"{hour:02}00",
        lambda hour: f"{hour:02}00-{hour + 1:02}00",
        lambda hour: f"HE{hour + 1}",
        lambda hour: f"X{hour}",
        lambda hour: f"{hour} bis {hour + 1} Uhr",
        lambda hour: f"{hour:02}시",
    ],
    ids=lambda label: label(7),
)
def test_the_labels_of_hours(write, label, is_grid):
    days = list(zip(DAYS.strftime("%Y-%m-%d"), COUNTS, strict=True))
    if is_grid:
        rows = [["Date", *map(label, range(24))], *([day, *counts] for day, counts in days)]
    else:
        cells = ([day, label(hour), counts[hour]] for day, counts in days for hour in range(24))
        rows = [["Date", "Hour", "Calls"], *cells]
    table = ru.read_arrivals(write([",".join(map(str, row)) for row in rows])).table(60)
    assert table.to_numpy().tolist() == COUNTS.tolist()


@pytest.mark.parametrize(("names", "form"), [("Year;Month;Day", "%Y;%m;%d"), ("Date", "%Y%m%d")])
def test_a_grid_keeps_a_date_that_is_written_as_numbers(write, names, form):
    header = ";".join(["Station", names, *(f"H{h:02};V{h:02}" for h in range(1, 25))])
    rows = (
        ";".join(["7", day.strftime(form), *(f"{count};V" for count in counts)])
        for day, counts in zip(DAYS, COUNTS, strict=True)
    )
    assert ru.read_arrivals(write([header, *rows])).table(60).to_numpy().tolist() == COUNTS.tolist()


def test_an_interval_with_a_date_at_both_ends(write):
    starts = pd.date_range(DAYS[0], periods=COUNTS.size, freq="h")
    rows = (
        f"{t:%d.%m.%Y %H:%M} - {t + timedelta(hours=1):%d.%m.%Y %H:%M},{count}"
        for t, count in zip(starts, COUNTS.ravel(), strict=True)
    )
    table = ru.read_arrivals(write(["Period,Calls", *rows])).table(60)
    assert table.to_numpy().tolist() == COUNTS.tolist()


def test_years_can_name_columns(write):
    path = write(["place,1999,2000", *(f"p{n},{n * n},{50 - n}" for n in range(20))])
    assert ru.read_columns(path).names == ["1999", "2000"]


def test_an_empty_grid_has_no_rows(write):
    with pytest.raises(ru.InputError, match="header but no rows"):
        ru.read_arrivals(write([",".join(["date", *(f"{h}:00" for h in range(8, 18))])]))


@pytest.mark.parametrize("control", ["\x1a" * 9, "\x02"])
def test_control_characters_do_not_make_a_file_binary(write, control):
    remarks = [control if control != "\x02" or n == 3 else "" for n in range(len(STAMPS))]
    lines = (f"{t},a{remark}" for t, remark in zip(STAMPS, remarks, strict=True))
    assert_read(ru.read_arrivals(write(["at,remark", *lines])), STAMPS)


@pytest.mark.parametrize("zone", ["America/Toronto", "Europe/Berlin", "Australia/Brisbane"])
def test_a_date_given_as_its_midnight_in_utc(write, zone):
    midnights = pd.DatetimeIndex(MINUTES).normalize().tz_localize(zone).tz_convert("UTC")
    rows = (f"{d:%Y/%m/%d %X}+00,{t:%H:%M}" for d, t in zip(midnights, MINUTES, strict=True))
    assert_read(ru.read_arrivals(write(["Date,Time", *rows])), MINUTES)


@pytest.mark.parametrize(("name", "unit"), [("hour", 3600), ("time", 1)])
def test_a_clock_as_hours_or_seconds_since_midnight(write, name, unit):
    rows = [f"{t:%Y-%m-%d},{(3600 * t.hour + 60 * t.minute + t.second) / unit}" for t in STAMPS]
    assert_read(ru.read_arrivals(write([f"date,{name}", *rows])), STAMPS)
    assert ru.read_arrivals(write([f"date,talk {name}", *rows]), count="none").receipt.time == [
        "date"
    ]


@pytest.mark.parametrize("header", [[], ["id,at,a,b,c,d,e,f,g"]])
@pytest.mark.parametrize("empty_cells", ["", ",,,,,,,"])
def test_first_rows_with_few_cells_are_not_titles(write, header, empty_cells):
    rows = (f"{n},{t}" + (empty_cells if n < 45 else ",x" * 7) for n, t in enumerate(STAMPS))
    assert_read(ru.read_arrivals(write([*header, *rows])), STAMPS)
