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
        (
            "wales_ed_hourly/h2_hourly.csv.gz",
            644_900,
            "2014-04-01T00:00:00",
            "2019-02-28T23:00:00",
            (11, 44_340),
        ),
        (
            "pwc_call_centre_xlsx/Call-Center-Dataset.xlsx",
            5000,
            "2021-01-01T09:12:58",
            "2021-03-31T17:39:50",
            (13, 594),
        ),
        *(
            (
                f"us_bank_5min_2003/bank_calls_{form}",
                5_323_661,
                "2003-03-03T07:00:00",
                "2003-10-24T21:00:00",
                (10, 556_618),
            )
            for form in ("wide.csv", "wide_by_column.tsv")
        ),
        *(
            (
                f"technion_6min_1999/counts_{form}",
                445_414.5,
                "1999-01-01T00:00:00",
                "1999-12-31T23:54:00",
                (10, 40_735),
            )
            for form in ("wide.csv", "long.csv.gz")
        ),
    ],
)
def test_known_figures(real_data, name, arrivals, first, last, busiest):
    read = ru.read_arrivals(real_data / name)
    receipt = read.receipt
    assert (receipt.arrivals, receipt.first[:19], receipt.last[:19]) == (arrivals, first, last)
    assert (np.argmax(receipt.per_hour), max(receipt.per_hour)) == busiest
    assert read.estimate().n == arrivals


@pytest.mark.slow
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
    with pytest.raises(ru.Question, match="time=") as asked:
        ru.read_arrivals(real_data / name)
    assert column in asked.value.answers
    receipt = ru.read_arrivals(real_data / name, time=column).receipt
    assert (receipt.arrivals, receipt.first, receipt.last) == pytest.approx(expected, abs=1e-4)


def test_oslo_on_its_own_clock(real_data):
    receipt = ru.read_arrivals(
        real_data / "oslo_bike_trips/2022-01.csv.gz", timezone="europe/oslo"
    ).receipt
    assert (receipt.first[:19], receipt.last[:19]) == ("2022-01-01T05:02:05", "2022-02-01T00:26:07")
    assert receipt.per_hour[16] == 1631


def test_a_header_with_no_rows(real_data):
    with pytest.raises(ru.InputError, match="header but no rows"):
        ru.read_arrivals(real_data / "oslo_bike_trips/2020-01_header_only.csv")


def test_fire_calls_by_type(real_data):
    parts = ru.read_arrivals(real_data / "sf_fire_911/fire_calls_2020.csv.gz").split("Call Type")
    assert [parts[kind].receipt.arrivals for kind in ("Medical Incident", "Alarms")] == [4227, 387]


def test_times_kept_as_thousandths_of_a_day_draw_no_comb(real_data):
    assert (
        ru.read_arrivals(real_data / "pwc_call_centre_xlsx/Call-Center-Dataset.xlsx").estimate().df
        < 12
    )
