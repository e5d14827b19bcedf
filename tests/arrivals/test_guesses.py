"""The ways in which a file could be silently misread."""

from datetime import timedelta

import numpy as np
import pytest

import rootunroot as ru
from tests.samples import MONDAY, assert_read, stamps

STAMPS = stamps()


def later(time, seconds):
    return time + timedelta(seconds=seconds)


def test_the_earliest_related_stamp_is_the_arrival(write, rng):
    lines = ["printed,ended,joined,answered,offered,shift"]
    for i, t in enumerate(STAMPS):
        joined = later(t, -int(rng.integers(1e6, 1e8)))
        answered = later(t, 20) if i % 3 else ""
        lines.append(f"{MONDAY},{later(t, 300)},{joined},{answered},{t},{t:%Y-%m-%d} 00:00:01")
    path = write(lines)
    assert_read(ru.read_arrivals(path), STAMPS)
    assert_read(ru.read_arrivals(path, time="ENDED"), [later(t, 300) for t in STAMPS])


def test_durations_placeholders_and_birthdays_are_not_the_time(write):
    day = stamps(hours=(8, 18))
    lines = ["born,talk,queued,day,rang"]
    for i, t in enumerate(day):
        queued = f"{later(t, 5):%H:%M:%S}" if i % 3 == 0 else "0:00:00"
        lines.append(f"{1950 + i % 50}-05-17,0:0{i % 9}:15,{queued},{t:%Y-%m-%d},{t:%H:%M:%S}")
    arrivals = ru.read_arrivals(write(lines))
    assert arrivals.receipt.time == ["day", "rang"]
    assert_read(arrivals, day)


def test_the_date_order_is_asked_when_both_fit(write):
    early = stamps(days=10)
    path = write([f"{t:%d/%m/%Y %H:%M:%S}" for t in early])
    with pytest.raises(ru.Question, match=r"day_first=True\n.*day_first=False"):
        ru.read_arrivals(path)
    assert_read(ru.read_arrivals(path, day_first=True), early)
    assert ru.read_arrivals(path, day_first=False).receipt.last.startswith("2021-10-03")


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "%m/%d/%Y"])
def test_the_last_row_can_settle_the_date_order(write, pattern):
    many = [*stamps(9000, days=10), later(MONDAY, 12 * 86_400 + 5)]
    assert_read(ru.read_arrivals(write([f"{t:{pattern} %H:%M:%S}" for t in many])), many)


def test_a_wrong_or_mixed_date_order_is_refused(write):
    day_first = [f"{t:%d/%m/%Y %H:%M:%S}" for t in STAMPS]
    with pytest.raises(ru.InputError, match="cannot be month first"):
        ru.read_arrivals(write(day_first), day_first=False)
    with pytest.raises(ru.InputError, match="mixes day-first and month-first"):
        ru.read_arrivals(write(day_first + [f"{t:%m/%d/%Y %H:%M:%S}" for t in STAMPS[200:]]))


def test_skipped_rows_are_accounted_for(write):
    bad = [",a", "soon,a", "2021-02-31 10:00:00,a", "1970-01-01 00:00:00,a", "Total,", ",", ""]
    arrivals = ru.read_arrivals(write(["time,queue", *(f"{t},a" for t in STAMPS), *bad]))
    assert_read(arrivals, STAMPS)
    assert arrivals.receipt.skipped_why == {
        "a placeholder date": 1,
        "a total": 1,
        "no time": 1,
        "unreadable time": 2,
    }
    assert "soon" in repr(arrivals)
    assert "soon" not in str(arrivals.receipt.to_dict())


def test_the_legs_of_a_call_count_once_after_filtering(write):
    lines = ["Call ID,time,queue"]
    for i, t in enumerate(STAMPS):
        lines += [f"c{i},{t},front", *[f"c{i},{later(t, 90)},back"] * (i % 3 == 0)]
    path = write(lines)
    assert_read(ru.read_arrivals(path), STAMPS)
    assert_read(
        ru.read_arrivals(path, where={"queue": "back"}), [later(t, 90) for t in STAMPS[::3]]
    )
    assert ru.read_arrivals(path, id="none").receipt.arrivals == 400


@pytest.mark.parametrize("name", ["Number", "caller_id", "src"])
def test_a_redial_is_an_arrival(write, rng, name):
    lines = [f"{name},time"]
    for i, t in enumerate(STAMPS):
        phone = rng.integers(2e9, 9e9)
        lines += [f"{phone},{t}", *[f"{phone},{later(t, 200)}"] * (i % 5 == 0)]
    assert ru.read_arrivals(write(lines)).receipt.arrivals == 360


def test_a_reused_id_merges_nothing(write):
    path = write(["id,time", *(f"{i % 100},{t}" for i, t in enumerate(STAMPS))])
    assert_read(ru.read_arrivals(path), STAMPS)


def test_interval_rows_are_counts(write, rng):
    starts = [
        later(MONDAY, 86_400 * day + 1800 * slot) for day in range(9) for slot in range(16, 36)
    ]
    counts = rng.poisson(40, len(starts))
    rows = enumerate(zip(starts, counts, strict=True))
    arrivals = ru.read_arrivals(
        write(["row,von,tag,x", *(f"{i},{t},{t.weekday()},{c}" for i, (t, c) in rows)])
    )
    assert (arrivals.receipt.count, arrivals.receipt.arrivals) == ("x", counts.sum())
    assert arrivals.hours == (8, 18)
    np.testing.assert_array_equal(arrivals.table(30), counts.reshape(9, 20))


def test_several_possible_counts_are_asked_about(write, rng):
    lines = [f"{later(MONDAY, 900 * i)},{rng.poisson(9)},{rng.poisson(30)}" for i in range(400)]
    path = write(["t,east,west", *lines])
    with pytest.raises(ru.Question, match=r"count='east'\n.*count='west'"):
        ru.read_arrivals(path)
    assert ru.read_arrivals(path, count="none").receipt.arrivals == 400


def test_rounded_events_are_not_counts(write, rng):
    lines = [
        f"{t:%Y-%m-%d %H}:{t.minute // 15 * 15:02d},{rng.integers(1, 90)}" for t in stamps(4000)
    ]
    assert ru.read_arrivals(write(["time,age", *lines])).receipt.arrivals == 4000


def test_a_row_in_two_files_counts_once_but_twins_in_one_file_do_not(write):
    twins = sorted(STAMPS + STAMPS[140:160])
    first = write(["time,queue", *(f"{t},a" for t in twins[:220])], "1.csv")
    second = write(["Queue;Time", *(f"a;{t}" for t in twins[100:])], "2.csv")
    arrivals = ru.read_arrivals([first, second])
    assert_read(arrivals, twins)
    assert arrivals.receipt.merged == 120


def test_equal_numbers_in_two_files_are_not_repeats(write):
    first, second = write(["x", "1", "5", "2"], "1.csv"), write(["x", "5", "1", "7"], "2.csv")
    assert ru.read_arrivals([first, second, first]).receipt.arrivals == 6


def test_files_with_other_columns_are_not_mixed(write):
    with pytest.raises(ru.InputError, match="different columns"):
        ru.read_arrivals(
            [write(["a", *map(str, STAMPS)], "1"), write(["b", *map(str, STAMPS)], "2")]
        )


def test_a_cut_off_export_is_noticed(write):
    text = "\n".join(["time,queue,agent", *(f"{t},a,b" for t in STAMPS)])
    assert "truncated" in ru.read_arrivals(write(text[:-9])).receipt.notes[0]
    assert "truncated" not in repr(ru.read_arrivals(write(text)))


def test_labels_and_names_stay_text(write):
    name, label = "q'); DROP TABLE t; --", "' OR 1=1 --"
    labels = [label, " tt", "TT", "TT "]
    path = write([f"time\t{name}", *(f"{t}\t{labels[i % 4]}" for i, t in enumerate(STAMPS))])
    parts = ru.read_arrivals(path).split(name)
    assert {label: part.receipt.arrivals for label, part in parts.items()} == {"TT": 225, label: 75}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"time": "tme"}, 'Did you mean "time"'),
        ({"time": "queue"}, "holds no times"),
        ({"count": "queue"}, "holds no numbers"),
        ({"where": {"queue": "b"}}, 'No row has "b"'),
        ({"hours": "9-25"}, "hours must be"),
        ({"weekdays": "someday"}, "weekdays must be"),
    ],
)
def test_a_bad_option_names_its_cause(write, options, cause):
    with pytest.raises(ru.InputError, match=cause):
        ru.read_arrivals(write(["time,queue", *(f"{t},a" for t in STAMPS)]), **options).estimate()
