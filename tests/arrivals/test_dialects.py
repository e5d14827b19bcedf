"""The same arrivals, saved in the ways that people save them."""

import csv
import gzip
import io
from datetime import UTC, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rootunroot as ru
from tests.samples import assert_read, stamps

STAMPS = stamps()

DATES = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%-m/%-d/%y", "%d.%m.%Y", "%d.%m.%y"),
    *("%d-%m-%Y", "%y-%m-%d", "%d %b %Y", "%d-%b-%y", "%B %-d, %Y", "%a, %d %b %Y", "%Y%m%d"),
]
CLOCKS = ["%H:%M:%S", "%-H:%M:%S", "%I:%M:%S %p", "%-I:%M:%S%P", "%H:%M:%S.%f", "%H.%M.%S"]


def spelled(pattern, time):
    """strftime, with the codes that only some systems have."""
    unpadded = {"%-m": time.month, "%-d": time.day, "%-H": time.hour, "%-I": time.hour % 12 or 12}
    for code, value in {**unpadded, "%P": "am" if time.hour < 12 else "pm"}.items():
        pattern = pattern.replace(code, str(value))
    return time.strftime(pattern)


@pytest.mark.slow
@given(
    date=st.sampled_from(DATES),
    clock=st.sampled_from(CLOCKS),
    split=st.booleans(),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    extras=st.sets(
        st.sampled_from(["header", "title", "blanks", "total", "gzip", "upper", "reverse"])
    ),
    seed=st.integers(0, 50),
)
def test_known_arrivals_in_any_dialect(
    tmp_path_factory, date, clock, split, separator, quoting, line_end, encoding, extras, seed
):
    expected = stamps(80, seed=seed)
    split = split and "." not in clock[:3]  # Alone, 08.30.15 is a date as much as a clock.
    rows = []
    for index, time in enumerate(expected[:: -1 if "reverse" in extras else 1]):
        when = [spelled(date, time), spelled(clock, time)]
        remark = ["Zoë's café", 'said "no"; left', "a, b", "two\nlines"][index % 4]
        rows.append([remark, *(when if split else [" ".join(when)]), f"{index % 17 * 1.5}"])
    width = len(rows[0])
    if "blanks" in extras:
        rows[30:30] = [[], [""] * width, ["  "]]
    if "total" in extras:
        rows.append(["Total", *[""] * (width - 2), "123"])
    if "header" in extras:
        rows.insert(0, ["Remark", *(["Day", "At"] if split else ["When"]), "Wait"])
    if "title" in extras:
        rows[:0] = [["Calls report", *[""] * (width - 1)], []]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    text = buffer.getvalue().replace("\n", line_end)
    content = (text.upper() if "upper" in extras else text).encode(encoding)
    path = tmp_path_factory.mktemp("dialect") / "export[1]'s.csv"
    path.write_bytes(gzip.compress(content) if "gzip" in extras else content)
    assert_read(ru.read_arrivals(path), expected)


@pytest.mark.parametrize(
    "spell",
    [
        lambda t: f"{t:%Y-%m-%dT%H:%M:%S}Z",
        lambda t: f"{t:%Y-%m-%dT%H:%M:%S}.1234567-05:00",
        lambda t: f"{t:%Y-%m-%d %H:%M:%S}{'+01:00' if t.day < 15 else '+02:00'}",
        lambda t: f"{t:%Y-%m-%d %H:%M:%S} UTC",
        lambda t: f"{t:%Y%m%d%H%M%S}",
        lambda t: f"{t:%Y%m%dT%H%M%S}",
        lambda t: f"{t:%a %b %d %H:%M:%S %Y}",
        lambda t: f"{t:%b %d, %Y %I:%M:%S}\u202f{t:%p}",
        lambda t: f"{t:%d/%m/%Y %I:%M:%S} {'a.m.' if t.hour < 12 else 'p.m.'}",
        lambda t: f"{t:%d/%b/%Y:%H:%M:%S} +0100",
        lambda t: f"{t.year}年{t.month}月{t.day}日 {t:%H:%M:%S}",
        lambda t: f"{t.replace(tzinfo=UTC).timestamp():.0f}",
        lambda t: f"{t.replace(tzinfo=UTC).timestamp() * 1000:.0f}",
        lambda t: f"{(t - datetime(1899, 12, 30)).total_seconds() / 86_400:.10f}",
    ],
    ids=lambda spell: spell(STAMPS[0]),
)
def test_a_single_column_of_stamps(write, spell):
    assert_read(ru.read_arrivals(write(["time", *map(spell, STAMPS)])), STAMPS)


@pytest.mark.parametrize("dress", ["{}", "{}.0", "{:,}"])
def test_a_date_that_looks_like_a_number(write, dress):
    lines = [f"{dress.format(int(f'{t:%y%m%d}'))}\t{t:%H:%M:%S}" for t in STAMPS]
    assert_read(ru.read_arrivals(write(["d\tt", *lines])), STAMPS)


def test_a_spelling_that_starts_late_in_the_file(write):
    many = stamps(6000)
    lines = [f"{t}" if i < 5000 else f"{t:%d %b %Y %I:%M:%S %p}" for i, t in enumerate(many)]
    assert_read(ru.read_arrivals(write(["time", *lines])), many)


def test_midnight_written_as_24(write):
    path = write(["date,time", "2021-03-01,23:10", "2021-03-01,24:00"])
    assert ru.read_arrivals(path).receipt.last == "2021-03-02T00:00:00"


@pytest.mark.parametrize("remark", ['"no closing', '5" screen'])
@pytest.mark.parametrize("n", [300, 20_000])
def test_a_stray_quote_swallows_no_rows(write, n, remark):
    many = stamps(n)
    lines = [f"{t},{remark if i in (9, n - 50, n - 20) else 'fine'}" for i, t in enumerate(many)]
    assert_read(ru.read_arrivals(write(["time,remark", *lines])), many)


def test_columns_lined_up_with_spaces(write):
    lines = [f"  {i:<6}{t}    Main desk" for i, t in enumerate(STAMPS)]
    assert_read(ru.read_arrivals(write(["  n     when                   place", *lines])), STAMPS)


def test_a_preamble_with_dates_is_not_data(write):
    preamble = ["Queue:,Sales", "Printed:,2021-04-01 09:00:00", "", "Agent,Time"]
    assert_read(ru.read_arrivals(write(preamble + [f"Ann,{t}" for t in STAMPS])), STAMPS)


def test_a_frame_keeps_its_own_clock():
    local = pd.Series(pd.DatetimeIndex(STAMPS).tz_localize("Asia/Tokyo"), name="at")
    assert_read(ru.read_arrivals(local), STAMPS)
    assert_read(ru.read_arrivals(pd.DataFrame({"queue": "A"}, index=STAMPS)), STAMPS)


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-0.25", "17", "2e3"],
        ["1234,5", "-0,25", "17", "2000"],
        ["1.234,5", "-0,25", "17", "2.000"],
        ['"1,234.5"', "-0.25", "17", '"2,000"'],
        ["$1 234.50", "\u22120.25", "\uff11\uff17", "$2 000"],
    ],
)
def test_plain_numbers(write, cells):
    arrivals = ru.read_arrivals(write(["amount", *cells * 5, "NA"]))
    assert sorted(set(arrivals.rows.values(()))) == [-0.25, 17, 1234.5, 2000]
    assert (arrivals.receipt.arrivals, arrivals.receipt.skipped) == (20, 1)


def test_a_total_is_not_one_of_the_numbers(write):
    path = write(["shop,sales", *(f"s{i},{i % 7 + 0.5}" for i in range(30)), "Total,999"])
    assert ru.read_arrivals(path).receipt.last == 6.5


def test_a_comma_that_could_be_either_is_asked_about(write):
    path = write(["name;x", *(f"a;{i},{i}25" for i in range(1, 10))])
    with pytest.raises(ru.Question, match="decimal=','"):
        ru.read_arrivals(path)
    assert ru.read_arrivals(path, decimal=",").receipt.first == 1.125
    assert ru.read_arrivals(path, decimal=".").receipt.first == 1125


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"time,queue\n", "header but no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture"),
        (bytes(range(256)) * 40, "not a table or a text file"),
        (gzip.compress("\n".join(map(str, STAMPS)).encode())[:-200], "damaged"),
        (b"name,town\nAnn,Oslo\nBo,Lund\n", "No column holds times"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_names_its_cause(write, content, cause):
    with pytest.raises(ru.InputError, match=cause):
        ru.read_arrivals(write(content))


@pytest.mark.parametrize(
    ("name", "value"), [("ROWS", 100), ("COLUMNS", 1), ("UNPACKED_BYTES", 999)]
)
def test_limits_can_be_set(write, monkeypatch, name, value):
    monkeypatch.setenv(f"ROOTUNROOT_MAX_{name}", str(value))
    with pytest.raises(ru.InputError, match=f"over the limit of {value}"):
        ru.read_arrivals(write([f"{t},x" for t in STAMPS]))
