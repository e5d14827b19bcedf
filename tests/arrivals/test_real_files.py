"""Real exports, unedited and with no options, against the figures that come with them."""

import numpy as np
import pytest

import rootunroot as ru


@pytest.mark.parametrize(
    ("name", "arrivals", "first", "last", "busiest"),
    [
        (
            "technion_bank_1999/1999-01.txt.gz",
            31_599,
            "1999-01-01T00:00:02",
            "1999-01-31T23:51:34",
            (16, 2719),
        ),
        (
            "technion_bank_1999/1999-09.txt.gz",
            31_371,
            "1999-09-01T00:01:54",
            "1999-09-30T23:56:43",
            (10, 3132),
        ),
        (
            "asterisk_master_csv/Master.csv",
            36,
            "2024-01-27T15:07:24",
            "2024-01-28T12:36:51",
            (3, 5),
        ),
        (
            "oslo_bike_trips/2022-01.csv.gz",
            15_378,
            "2022-01-01T04:02:05",
            "2022-01-31T23:26:07",
            (15, 1631),
        ),
        (
            "sf_fire_911/fire_calls_2020.csv.gz",
            5292,
            "2020-04-07T00:01:25",
            "2020-04-20T23:54:07",
            (16, 326),
        ),
        (
            "usgs_earthquakes/all_month.csv.gz",
            11_506,
            "2020-01-30T14:58:11",
            "2020-02-29T14:31:43",
            (1, 544),
        ),
        (
            "us_bank_5min_2003/bank_calls_long.csv",
            5_323_661,
            "2003-03-03T07:00:00",
            "2003-10-24T21:00:00",
            (10, 556_618),
        ),
    ],
)
def test_known_figures(real_data, name, arrivals, first, last, busiest):
    read = ru.read_arrivals(real_data / name)
    receipt = read.receipt
    assert (receipt.arrivals, receipt.first[:19], receipt.last[:19]) == (arrivals, first, last)
    assert (np.argmax(receipt.per_hour), max(receipt.per_hour)) == busiest
    assert read.estimate().n == arrivals


def test_nine_bank_months(bank_months):
    arrivals = ru.read_arrivals(bank_months)
    assert (arrivals.receipt.arrivals, arrivals.receipt.days) == (318_286, 271)
    working = arrivals.select(hours="7-24", weekdays="sun-thu")
    assert (working.receipt.arrivals, working.receipt.days) == (285_539, 191)
    totals = {label: part.receipt.arrivals for label, part in working.split("type").items()}
    assert (totals["PS"], totals["IN"], totals["TT"]) == (196_185, 8759, 8748)


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("chicago_deaths/chicago.csv", "so2median", (5087, -8.2061, 28.9034)),
        ("milan_deaths_so2/milan.mort.txt", "SO2", (3652, -17.57, 827.75)),
        ("vitoria_children_so2/Pollutant_data.csv", "SO2", (2191, 4.8930, 26.4824)),
    ],
)
def test_a_table_of_numbers_needs_its_column_named(real_data, name, column, expected):
    with pytest.raises(ru.Question, match="--time") as asked:
        ru.read_arrivals(real_data / name)
    assert column in asked.value.choices
    receipt = ru.read_arrivals(real_data / name, time=column).receipt
    assert (receipt.arrivals, receipt.first, receipt.last) == pytest.approx(expected, abs=1e-4)
