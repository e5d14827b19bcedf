"""The same arrivals in every container."""

import bz2
import io
import json
import lzma
import zipfile

import duckdb
import pandas as pd
import pytest
import xlsxwriter

import rootunroot as ru
from rootunroot.arrivals.files.text import delimited
from rootunroot.arrivals.progress import reporting_to
from tests.samples import MONDAY, assert_read, stamps

STAMPS = [MONDAY, *stamps()]
CSV = "\n".join(["time,queue", *(f"{t},a" for t in STAMPS)])


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy hh:mm:ss"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index + 2, 1, row)
    return path


def archive(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as out:
        for name, content in members.items():
            out.writestr(name, content)
    return buffer.getvalue()


def log(times):
    return [
        ["Calls report"],
        [],
        ["When", "Remark"],
        *([t, 'two\nlines, "quoted"'] for t in times),
        ["Total", len(times)],
    ]


def test_a_workbook_with_a_cover_a_title_and_a_sheet_a_month(tmp_path):
    path = workbook(
        tmp_path / "report",
        Cover=[["Author", "Ops"], ["Version", 2]],
        Early=log(STAMPS[:100]),
        Late=log(STAMPS[100:]),
    )
    assert_read(ru.read_arrivals(path), STAMPS)
    assert ru.read_arrivals(path).receipt.sheets == ["Early", "Late"]
    assert_read(ru.read_arrivals(path, sheet="late"), STAMPS[100:])


def test_rival_sheets_are_asked_about(tmp_path):
    path = workbook(
        tmp_path / "x.xlsx", Calls=log(STAMPS), Chats=[["Opened"], *([t] for t in STAMPS)]
    )
    with pytest.raises(ru.Question, match=r"sheet='Calls'\n.*sheet='Chats'"):
        ru.read_arrivals(path)


def test_date_and_time_cells(tmp_path):
    path = tmp_path / "x.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, t in enumerate(STAMPS):
            sheet.write_datetime(row, 0, t.date(), book.add_format({"num_format": "d mmm yy"}))
            sheet.write_datetime(row, 1, t.time(), book.add_format({"num_format": "hh:mm"}))
    assert_read(ru.read_arrivals(path), STAMPS)


def test_a_zip_with_a_readme_and_two_halves(write):
    lines = CSV.split("\n")
    members = {"../a.csv": "\n".join(lines[:99]), "x/b.csv": "\n".join(lines[:1] + lines[99:])}
    members |= {
        "README.txt": "Our calls.\nAsk us about them.\n",
        "__MACOSX/._a.csv": "\0\0\0",
        "logo.png": b"\x89PNG",
    }
    assert_read(ru.read_arrivals(write(archive(**members))), STAMPS)


@pytest.mark.parametrize("compress", [bz2.compress, lzma.compress])
def test_other_compression(write, compress):
    assert_read(ru.read_arrivals(write(compress(CSV.encode()))), STAMPS)


@pytest.mark.parametrize("kind", ["TIMESTAMP", "TIMESTAMPTZ", "VARCHAR"])
def test_parquet(tmp_path, kind):
    with duckdb.connect() as connection:
        connection.register("calls", pd.DataFrame({"t": STAMPS}))
        connection.execute("SET TimeZone = 'UTC'")
        connection.sql(f"SELECT 7 AS n, [1] AS tags, t::{kind} AS t FROM calls").write_parquet(
            str(tmp_path / "x")
        )
    assert_read(ru.read_arrivals(tmp_path / "x"), STAMPS)


OBJECTS = [{"a/b": 1, "call": {"at": f"{t.isoformat()}+05:30"}, "tags": ["x"]} for t in STAMPS]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(map(json.dumps, OBJECTS)) + '\n{"cut": ',
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=2),
    ],
    ids=range(3),
)
def test_json(write, content):
    arrivals = ru.read_arrivals(write(content))
    assert_read(arrivals, STAMPS)
    assert (arrivals.receipt.time, arrivals.receipt.skipped) == (["call.at"], int("cut" in content))


def test_json_lines_under_a_comment_and_with_a_trailing_comma(write):
    first, *others = map(json.dumps, OBJECTS)
    assert_read(ru.read_arrivals(write(["# calls", first[:-1] + ",}", *others])), STAMPS)


def test_text_in_hand():
    assert_read(ru.read_arrivals(io.StringIO(CSV.replace(",", "\t"))), STAMPS)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("last", ["x", '"two\nlines"', "caf\xe9"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_large_file_read_in_place_gives_what_its_copy_would(
    write, monkeypatch, line_end, last, encoding
):
    monkeypatch.setattr(delimited, "_LARGE_BYTES", 1 << 16)
    many = stamps(30_000)
    lines = ["Report", "", " ", "time,remark", *(f"{t},x" for t in many[:-1]), f"{many[-1]},{last}"]
    assert_read(ru.read_arrivals(write(line_end.join(lines), encoding=encoding)), many)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (archive(a=CSV)[:-40], "damaged"),
        (archive(a=CSV)[:99] + b"oops" + archive(a=CSV)[103:], "damaged"),
        (archive(), "holds no table"),
        (archive(inner=archive(a=CSV)), "archive within an archive"),
        (archive(**{"[Content_Types].xml": "<x/>"}), "damaged, or is not a workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged, or is not a workbook"),
        (b"PAR1 and no more", "Parquet file is damaged"),
        (json.dumps(OBJECTS).encode()[:-99], "JSON is damaged"),
        (b"%PDF-1.7", "PDF"),
    ],
    ids=range(9),
)
def test_a_broken_container_names_its_cause(write, content, cause):
    with pytest.raises(ru.InputError, match=cause):
        ru.read_arrivals(write(content))


def test_input_heading_past_a_limit_is_refused_before_it_is_read(write, monkeypatch):
    monkeypatch.setenv("ROOTUNROOT_MAX_UNPACKED_BYTES", "5000000")
    content, reached = "\n".join([CSV] * 3000), []
    for packed in (content, archive(a=content)):
        with (
            reporting_to(lambda _, done: reached.append(done)),
            pytest.raises(ru.InputError, match="over the limit"),
        ):
            ru.read_arrivals(write(packed))
    assert reached == []


def test_progress_is_reported(write):
    reached = []
    with reporting_to(lambda stage, done: reached.append(done) if stage == "Reading" else None):
        ru.read_arrivals(write("\n".join([CSV] * 100)))
    assert reached[0] < reached[-1] == 1
