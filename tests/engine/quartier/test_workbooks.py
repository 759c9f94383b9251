"""A city read straight from .xlsx and .ods."""

import zipfile

import openpyxl
import pytest
from odf import opendocument, table, text

from engine import LumiboardError
from engine.quartier.files import default_components
from engine.quartier.files.city import read_rows

ROWS = default_components().city.rows
GRID = [[int(cell) if cell.isdigit() else cell for cell in row] for row in ROWS]
LABELLED = [["Ma ville"], [], ["", *"ABCDEFGHIJKLMNOP"], *([n, *row] for n, row in enumerate(GRID, 1))]
OTHER = [["W", *GRID[0][1:]], *GRID[1:]]


def xlsx(path, sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(path)
    return path


def ods(path, sheets, last_row=None):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        for row in rows:
            line = table.TableRow()
            for value in row or [""]:
                kind = (
                    {"valuetype": "float", "value": value}
                    if isinstance(value, int)
                    else {"valuetype": "string"}
                )
                cell = table.TableCell(**kind)
                cell.addElement(text.P(text=str(value)))
                line.addElement(cell)
            sheet.addElement(line)
        if last_row is not None:
            line = table.TableRow(numberrowsrepeated=1_000_000)
            line.addElement(table.TableCell(numbercolumnsrepeated=1024, **last_row))
            sheet.addElement(line)
        book.spreadsheet.addElement(sheet)
    book.save(path)
    return path


@pytest.fixture(params=[xlsx, ods])
def saved(request, tmp_path):
    return lambda **sheets: request.param(tmp_path / f"city.{request.param.__name__}", sheets)


def test_the_city_is_found_among_other_sheets(saved):
    assert read_rows(saved(Ville=GRID)) == ROWS
    scores, log = [[2, 3, 4, 5, 6] * 4] * 20, [["turn"]] * 600
    assert read_rows(saved(Notes=[["S", "street"]], Scores=scores, Log=log, Ville=LABELLED)) == ROWS


def test_two_cities_are_not_guessed_between(saved):
    with pytest.raises(LumiboardError, match="'Old', 'New'"):
        read_rows(saved(Old=GRID, New=OTHER))


def test_a_wrong_square_is_named_with_its_sheet(saved):
    with pytest.raises(LumiboardError, match=r"'New'.*A1 holds 'X'"):
        read_rows(saved(Old=GRID, New=[["X", *GRID[0][1:]], *GRID[1:]]))


def test_a_hidden_sheet_and_a_merged_centre(tmp_path):
    def change(book):
        book["Old"].sheet_state = "hidden"
        book["New"].merge_cells("H8:I9")
        book.active = 1

    assert read_rows(xlsx(tmp_path / "city.xlsx", {"Old": OTHER, "New": GRID}, change)) == ROWS


def test_the_empty_rows_that_pad_an_ods_are_no_burden(tmp_path):
    assert read_rows(ods(tmp_path / "city.ods", {"Ville": GRID}, last_row={})) == ROWS


@pytest.mark.parametrize("far", ["A900", "XFD1048576"])
def test_a_far_cell_is_refused_and_ends_no_process_of_ours(tmp_path, far):
    path = xlsx(tmp_path / "city.xlsx", {"Ville": GRID}, lambda book: book["Ville"].__setitem__(far, "x"))
    with pytest.raises(LumiboardError, match="500 rows"):
        read_rows(path)


def test_a_cell_repeated_a_billion_times_is_refused(tmp_path):
    path = ods(tmp_path / "city.ods", {"Ville": GRID}, last_row={"valuetype": "float", "value": 2})
    with pytest.raises(LumiboardError, match=r"500 rows|damaged"):
        read_rows(path)


@pytest.mark.parametrize(("size", "words"), [(10, "no workbook"), (17 << 20, "16 MiB")])
def test_another_archive_is_refused(tmp_path, size, words):
    with zipfile.ZipFile(tmp_path / "city.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * size)
    with pytest.raises(LumiboardError, match=words):
        read_rows(tmp_path / "city.xlsx")


def test_half_a_workbook_is_refused(saved):
    path = saved(Ville=GRID)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(LumiboardError, match="damaged"):
        read_rows(path)


def hide(dimension):
    dimension.hidden = True


@pytest.mark.parametrize(
    ("rows", "change", "cause"),
    [
        (LABELLED, lambda sheet: sheet.merge_cells("B4:E4"), "Cell B4 is merged"),
        (LABELLED, lambda sheet: sheet.cell(5, 3, "=D5"), "Cell C5 is a formula with no saved value"),
        ([["=1+1"] * 16] * 16, lambda sheet: None, "Cell A1 is a formula"),
        ([*LABELLED, LABELLED[-1]], lambda sheet: hide(sheet.row_dimensions[20]), "Row 20 .* hidden"),
        (
            [[*row, "S"] for row in GRID],
            lambda sheet: hide(sheet.column_dimensions["Q"]),
            "Column Q .* hidden",
        ),
        (
            [*LABELLED[:-1], [16, "X", *GRID[-1][1:]]],
            lambda sheet: sheet.merge_cells("A1:Q1"),
            "A16 holds 'X'",
        ),
    ],
    ids=range(6),
)
def test_what_an_xlsx_does_not_show_is_named_if_it_is_the_cause(tmp_path, rows, change, cause):
    with pytest.raises(LumiboardError, match=cause):
        read_rows(xlsx(tmp_path / "city.xlsx", {"Ville": rows}, lambda book: change(book["Ville"])))


@pytest.mark.parametrize(
    ("rows", "kind", "index", "attributes", "cause"),
    [
        (
            [["S", "", *GRID[0][2:]], *GRID[1:]],
            table.TableCell,
            0,
            {"numbercolumnsspanned": 2},
            "A1 is merged",
        ),
        ([*GRID, GRID[-1]], table.TableRow, 16, {"visibility": "collapse"}, "Row 17 .* hidden"),
        (GRID, table.TableCell, 17, {"formula": "of:=[.C2]"}, "B2 is a formula"),
    ],
    ids=range(3),
)
def test_what_an_ods_does_not_show_is_named(tmp_path, rows, kind, index, attributes, cause):
    book = opendocument.load(path := ods(tmp_path / "city.ods", {"Ville": rows}))
    element = book.spreadsheet.getElementsByType(kind)[index]
    if "formula" in attributes:
        element.attributes.clear()
        element.removeChild(element.firstChild)
    for name, value in attributes.items():
        element.setAttribute(name, value)
    book.save(path)
    with pytest.raises(LumiboardError, match=cause):
        read_rows(path)


def test_a_hidden_row_of_a_whole_city_is_read(tmp_path):
    path = xlsx(tmp_path / "city.xlsx", {"Ville": GRID}, lambda book: hide(book["Ville"].row_dimensions[3]))
    assert read_rows(path) == ROWS
