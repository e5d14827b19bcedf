"""The same counts, and the same events, in every shape of table."""

from datetime import timedelta

import numpy as np
import pytest

import rootunroot as ru
from tests.samples import MONDAY, assert_read, stamps

DAYS = [MONDAY + timedelta(days=day) for day in range(16)]
COUNTS = np.random.default_rng(1).poisson(30 + 20 * np.sin(np.arange(24) / 4), (16, 24))
CELLS = [(day, hour, COUNTS[i, hour]) for i, day in enumerate(DAYS) for hour in range(24)]
STAMPS = stamps(600)
FRENCH_DAYS = ("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche")


def twelve(hour):
    return f"{hour % 12 or 12}:00", "AM" if hour % 24 < 12 else "PM"


HOUR_LABELS = {
    "clock": lambda h: f"{h:02d}:00",
    "range": lambda h: f"{h:02d}:00-{h + 1:02d}:00",
    "range with dash": lambda h: f"{h}:00 \u2013 {h}:59",
    "twelve-hour range": lambda h: f"{twelve(h)[0]}-{' '.join(twelve(h + 1))}",
    "hour range": lambda h: f"{h:02d}-{h + 1:02d}",
    "interval end": lambda h: f"{h + 1:02d}:00",
    "number": str,
    "number from one": lambda h: str(h + 1),
    "twelve-hour": lambda h: " ".join(twelve(h)),
}


@pytest.mark.parametrize("label", HOUR_LABELS.values(), ids=HOUR_LABELS)
@pytest.mark.parametrize("shape", ["long", "wide", "wide by column"])
def test_counts_by_interval(write, shape, label):
    labels, dates = [label(hour) for hour in range(24)], [f"{day:%d.%m.%Y}" for day in DAYS]
    if shape == "long":
        rows = [
            ["Datum", "Zeitraum", "Räder"],
            *([f"{d:%d.%m.%Y}", label(h), n] for d, h, n in CELLS),
        ]
    elif shape == "wide":
        rows = [
            ["Datum", *labels, "Total"],
            *([d, *row, row.sum()] for d, row in zip(dates, COUNTS, strict=True)),
        ]
        rows.append(["Total", *COUNTS.sum(axis=0), COUNTS.sum()])
    else:
        rows = [["", *dates], *([name, *row] for name, row in zip(labels, COUNTS.T, strict=True))]
    arrivals = ru.read_arrivals(write([";".join(map(str, row)) for row in rows]))
    np.testing.assert_array_equal(arrivals.table(60), COUNTS)
    assert arrivals.receipt.first == MONDAY.isoformat()


def test_year_month_day_and_hour_columns(write):
    lines = [f"{d.year},{d.month},{d.day},{h},{n},{d.weekday()}" for d, h, n in CELLS]
    np.testing.assert_array_equal(
        ru.read_arrivals(write(["year,month,day,hr,cnt,wd", *lines])).table(60), COUNTS
    )


def test_counts_by_queue_with_their_total(write):
    lines = ["start,queue,Calls Answered,Calls Offered"]
    for day, hour, n in CELLS:
        for queue, calls in (("a", n // 3), ("b", n - n // 3), ("All", n)):
            lines.append(f"{day + timedelta(hours=hour)},{queue},{calls // 2},{calls}")
    path = write(lines)
    np.testing.assert_array_equal(ru.read_arrivals(path).table(60), COUNTS)
    np.testing.assert_array_equal(
        ru.read_arrivals(path, where={"queue": "a"}).table(60), COUNTS // 3
    )


def test_a_blank_cell_and_a_day_of_zeros_are_unobserved(write):
    grid = COUNTS.astype(object)
    grid[2, 5], grid[9] = "", 0
    rows = [
        ["date", *(f"{h}:00" for h in range(24))],
        *([d.date(), *row] for d, row in zip(DAYS, grid, strict=True)),
    ]
    table = ru.read_arrivals(write([",".join(map(str, row)) for row in rows])).table(60).to_numpy()
    assert np.isnan(table).sum() == 25
    assert np.isnan([table[2, 5], *table[9]]).all()


@pytest.mark.parametrize(
    ("header", "spell"),
    [
        ("date,x", lambda t: f"{t.date()},{int(f'{t:%H%M%S}')}"),
        ("date,x", lambda t: f"{t.date()},{t:%H%M%S}"),
        (
            "date,time",
            lambda t: f"{t.date()},{(t - t.replace(hour=0, minute=0, second=0)).seconds / 86_400}",
        ),
        ("Jahr,Monat,Tag,Zeit", lambda t: f"{t.year},{t.month},{t.day},{t:%H:%M:%S}"),
        (
            "quand",
            lambda t: f"{FRENCH_DAYS[t.weekday()]} {t.day} mars {t:%Y à %H:%M:%S}",
        ),
        ("wann", lambda t: f"{t.day}. März {t:%Y %H:%M:%S} Uhr"),
        ("cuando", lambda t: f"{t.day} de marzo de {t:%Y %H:%M:%S}"),
    ],
)
def test_events_with_times_spelled_otherwise(write, header, spell):
    assert_read(ru.read_arrivals(write([header, *map(spell, STAMPS)])), STAMPS)


@pytest.mark.parametrize("spell", ["{t:%H%M},1", "{t.hour},{t.minute}"])
def test_events_to_the_minute(write, spell):
    header = "date,hour,minute,age" if "hour" in spell else "date,clock,beds,age"
    path = write(
        [header, *(f"{t.date()},{spell.format(t=t)},{i * 7 % 90}" for i, t in enumerate(STAMPS))]
    )
    assert_read(ru.read_arrivals(path), [t.replace(second=0) for t in STAMPS])


def test_bare_dates_open_on_the_timeline(write):
    arrivals = ru.read_arrivals(
        write(
            ["day,age", *(f"{t.date()},{i * 7 % 90}" for i, t in enumerate(stamps(6000, days=60)))]
        )
    )
    fit = arrivals.estimate()
    assert (arrivals.axis, fit.bins, fit.n) == ("timeline", 60, 6000)
    assert 24 * fit.rate(720.0) == pytest.approx(100, rel=0.1)
    assert arrivals.select(axis="week").estimate().bins == 7


def test_daily_totals(write):
    path = write(
        ["day,visits", *(f"{d.date()},{row.sum()}" for d, row in zip(DAYS, COUNTS, strict=True))]
    )
    np.testing.assert_array_equal(ru.read_arrivals(path).estimate().counts, COUNTS.sum(axis=1))


@pytest.mark.parametrize("dress", ['"{:,}"', "{:.4E}", "{}.0"])
def test_large_counts_however_they_are_dressed(write, dress):
    lines = [f"{d.date()},{h},{dress.format(100 * n)}" for d, h, n in CELLS]
    path = write(["date,hour,x", ",h,pieces", *lines])
    np.testing.assert_array_equal(ru.read_arrivals(path).table(60), 100 * COUNTS)
