"""Workbooks, also those that are XML or HTML."""

from datetime import datetime, timedelta

import pandas as pd
import pytest
import xlsxwriter

import rootunroot as ru
from tests.samples import MONDAY, assert_read, stamps

STAMPS = stamps()
DAYS = [MONDAY + timedelta(days=day) for day in range(5)]
CLOCKS = [f"{hour:02}:00" for hour in range(8, 18)]
EXCEL = "urn:schemas-microsoft-com:office:spreadsheet"


@pytest.fixture
def counts(rng):
    return rng.poisson(40, (len(DAYS), len(CLOCKS)))


def assert_report(arrivals, counts):
    assert arrivals.receipt.per_hour[8:18] == counts.sum(axis=0).tolist()
    assert arrivals.table(60).sum(axis=1).tolist() == counts.sum(axis=1).tolist()


def test_a_merged_date_is_that_of_all_its_rows(tmp_path, counts):
    with xlsxwriter.Workbook(tmp_path / "x.xlsx") as book:
        sheet, as_date = book.add_worksheet(), book.add_format({"num_format": "d mmm yy"})
        sheet.merge_range(1, 2, 1, 4, "Calls by interval")
        sheet.write_row(3, 2, ["Interval", "Date", "Calls"])
        for day, row in enumerate(counts):
            top = 4 + len(CLOCKS) * day
            sheet.merge_range(top, 3, top + len(CLOCKS) - 1, 3, DAYS[day], as_date)
            sheet.write_column(top, 2, CLOCKS)
            sheet.write_column(top, 4, row.tolist())
    assert_report(ru.read_arrivals(tmp_path / "x.xlsx"), counts)


@pytest.mark.parametrize("remark", ["", "second line"])
def test_a_call_that_is_two_rows_high_counts_once(tmp_path, remark):
    calls = [t for t in STAMPS if t.second]
    with xlsxwriter.Workbook(tmp_path / "x.xlsx") as book:
        sheet, as_stamp = book.add_worksheet(), book.add_format({"num_format": "d/m/yy h:mm:ss"})
        for index, t in enumerate(calls):
            sheet.merge_range(2 * index, 0, 2 * index + 1, 0, t, as_stamp)
            sheet.write_column(2 * index, 1, ["Sales", remark])
    assert_read(ru.read_arrivals(tmp_path / "x.xlsx"), calls)


def test_a_date_written_once_in_text_is_carried_down(write, counts):
    lines = ["Date,Interval,Calls"]
    for day, row in zip(DAYS, counts, strict=True):
        labels = [f"{day:%Y-%m-%d}"] + [""] * (len(CLOCKS) - 1)
        lines += [",".join(map(str, cells)) for cells in zip(labels, CLOCKS, row, strict=True)]
        lines.append(f"Total,,{row.sum()}")
    assert_report(ru.read_arrivals(write(lines)), counts)


@pytest.mark.parametrize("date_1904", [False, True])
def test_24_00_formatted_as_a_clock_ends_its_own_day(tmp_path, rng, date_1904):
    counts = rng.poisson(40, (len(DAYS), 24))
    with xlsxwriter.Workbook(tmp_path / "x.xlsx", {"date_1904": date_1904}) as book:
        sheet, as_clock = book.add_worksheet(), book.add_format({"num_format": "hh:mm"})
        sheet.write_row(0, 0, ["Date", "Until", "Calls"])
        for index, calls in enumerate(counts.ravel()):
            sheet.write_row(1 + index, 0, [f"{DAYS[index // 24]:%Y-%m-%d}", None, calls])
            sheet.write(1 + index, 1, (index % 24 + 1) / 24, as_clock)
    assert ru.read_arrivals(tmp_path / "x.xlsx").table(60).to_numpy().tolist() == counts.tolist()


@pytest.mark.parametrize("day_zero", [datetime(1899, 12, 30), datetime(1904, 1, 1)])
def test_bare_serials_count_from_the_workbooks_own_day_zero(tmp_path, day_zero):
    with xlsxwriter.Workbook(tmp_path / "x.xlsx", {"date_1904": day_zero.year == 1904}) as book:
        serials = [(t - day_zero) / timedelta(days=1) for t in STAMPS]
        book.add_worksheet().write_column(0, 0, ["Start", *serials])
    assert_read(ru.read_arrivals(tmp_path / "x.xlsx"), STAMPS)


def test_the_last_moment_that_a_database_knows_is_a_placeholder(tmp_path):
    never = datetime(9999, 12, 31, 23, 59, 59, 997_000)
    with xlsxwriter.Workbook(tmp_path / "x.xlsx", {"default_date_format": "d/m/yy h:mm"}) as book:
        book.add_worksheet().write_column(0, 0, ["Start", *STAMPS, never])
    arrivals = ru.read_arrivals(tmp_path / "x.xlsx")
    assert_read(arrivals, STAMPS)
    assert arrivals.receipt.skipped_why == {"a placeholder date": 1}


def test_a_hidden_sheet_is_read_only_by_name_and_an_unknown_one_is_refused(tmp_path):
    path = tmp_path / "x.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Shown").write_column(0, 0, ["Start", *map(str, STAMPS[:100])])
        (hidden := book.add_worksheet("Raw")).write_column(0, 0, ["Start", *map(str, STAMPS)])
        hidden.hide()
    assert_read(ru.read_arrivals(path), STAMPS[:100])
    assert 'Left out, being hidden: "Raw".' in ru.read_arrivals(path).receipt.notes
    assert_read(ru.read_arrivals(path, sheet="raw"), STAMPS)
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Only").write_column(0, 0, ["Start", *map(str, STAMPS)])
    with pytest.raises(ru.InputError, match='no sheet "Raw"') as refused:
        ru.read_arrivals(path, sheet="Raw")
    assert refused.value.field == "sheet"


def excel_xml(counts):
    def cell(kind, value, attributes=""):
        return f'<Cell {attributes}><Data ss:Type="{kind}">{value}</Data></Cell>'

    rows = ["".join(cell("String", name) for name in ("Día", "Hora", "Llamadas"))]
    for day, row in zip(DAYS, counts, strict=True):
        date = cell("DateTime", f"{day:%Y-%m-%d}T00:00:00.000", f'ss:MergeDown="{len(row) - 1}"')
        for clock, calls in zip(CLOCKS, row, strict=True):
            at = cell("DateTime", f"1899-12-31T{clock}:00.000", 'ss:Index="2"')
            rows.append((date if clock == CLOCKS[0] else "") + at + cell("Number", calls))
    table = "".join(f"<Row>{row}</Row>" for row in rows)
    return (
        f'<?xml version="1.0" encoding="windows-1252"?><Workbook xmlns="{EXCEL}" '
        f'xmlns:ss="{EXCEL}"><Worksheet ss:Name="Año"><Table>{table}</Table></Worksheet></Workbook>'
    )


def test_excels_xml(write, counts):
    arrivals = ru.read_arrivals(write(excel_xml(counts), "x.xls", "cp1252"))
    assert_report(arrivals, counts)
    assert arrivals.receipt.sheets == ["Año"]
    with pytest.raises(ru.InputError, match="XML is damaged"):
        ru.read_arrivals(write(excel_xml(counts)[:-90], "x.xls"))


def test_an_html_table_with_spanned_rows_inside_a_page(write, counts):
    index = pd.MultiIndex.from_product([[f"{d:%d %b %Y}" for d in DAYS], CLOCKS])
    table = pd.DataFrame({"Calls": counts.ravel()}, index).to_html()
    assert "rowspan" in table
    page = f"<html><body><table><tr><td>Report&nbsp;7<tr><td>{table}</table></body></html>"
    assert_report(ru.read_arrivals(write(page, "x.xls")), counts)


def test_html_on_one_long_line(write):
    many = stamps(4000)
    rows = "".join(f'<tr><td class="{"x" * 600}">{t:%Y-%m-%d}<br>{t:%X}</td></tr>' for t in many)
    assert_read(ru.read_arrivals(write(f"<table>{rows}</table>", "x.xls")), many)


def test_a_page_without_a_table_says_so(write):
    with pytest.raises(ru.InputError, match="web page or XML with no table"):
        ru.read_arrivals(write("<!DOCTYPE html><html><body><p>Please sign in.</p></body></html>"))
