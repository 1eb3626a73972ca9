"""Spreadsheets: xlsx, and also xls and ods. A row's line number is the one that the spreadsheet shows."""

from collections.abc import Iterator
from datetime import date, datetime, time
from functools import partial
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from venuerec.domain.errors import InputError, OptionNeededError
from venuerec.loaders.reading.formats.workbook_size import check_workbook_size
from venuerec.loaders.reading.header import HEAD_ROWS, HeaderFinder, find_start
from venuerec.loaders.reading.sources import File
from venuerec.loaders.reading.stream import Block, Row, TableStream, blocks_of_rows

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_workbook(file: File, sheet_name: str | None, find_header: HeaderFinder) -> TableStream:
    check_workbook_size(file)
    try:
        with file.rewound() as stream:
            sheet = _choose_sheet(file.name, CalamineWorkbook.from_filelike(stream), sheet_name)
    except CalamineError as error:
        raise InputError(f"{file.name} cannot be read as a workbook ({error}).", "Save it again.") from None
    start = find_start(file.name, list(islice(_rows(sheet), HEAD_ROWS)), find_header)

    def blocks() -> Iterator[Block]:
        return blocks_of_rows((row for row in _rows(sheet) if row[0] >= start.first_line), len(start.header))

    description = ", ".join([f"workbook, sheet {sheet.name!r}", *start.remarks])
    return TableStream(
        file.name, description, start.header, blocks, start.has_header, has_numbers=True, sample=start.sample
    )


def _choose_sheet(name: str, workbook: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    load = partial(workbook.get_sheet_by_name, load_merged_cells=False)
    if wanted in workbook.sheet_names:
        return load(wanted)
    visible = (each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
    sheets = [sheet for sheet in map(load, visible) if sheet.start]
    if not sheets:
        raise InputError(f"{name} is empty.", "Check that it is the right file.")
    # A sheet of one column is a cover or a note, if another holds a table.
    tables = [sheet for sheet in sheets if sheet.width > 1] or sheets
    if wanted is None and len(tables) == 1:
        return tables[0]
    problem = "has several sheets" if wanted is None else f"has no sheet {wanted!r}"
    names = [sheet.name for sheet in sheets]
    remedy = f"Choose one of {', '.join(map(repr, names))} with --sheet."
    raise OptionNeededError(f"{name} {problem}.", remedy, "sheet", names)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        if "".join(cells := list(map(_as_text, values))).strip():
            yield line, cells


def _as_text(value: object) -> str:
    match value:
        case bool():
            return "true" if value else "false"
        case float() if value.is_integer() and abs(value) < 2**53:  # beyond that, digits were lost
            return str(int(value))
        case float() if value.is_integer():
            return f"{value:.14E}"
        case datetime() | date() | time():
            return value.isoformat()
    return str(value)
