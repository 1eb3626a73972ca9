"""How much memory an xlsx workbook would take, found before it is opened.

A sheet is held as one rectangle, with a copy of a shared text in each cell that refers to it. So a stray
value in a far corner, or one long text in every cell, could take all memory.
"""

import re
import zipfile
from functools import lru_cache
from string import digits
from typing import IO
from xml.parsers import expat

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.limits import MAX_COLUMNS, MAX_SHEET_CELLS
from venuerec.loaders.reading.sources import File, reporting_damage

_SHARED_TEXTS = re.compile(r"xl/sharedStrings\.xml", re.IGNORECASE)
_SHEETS = re.compile(r"xl/worksheets/[^/]+", re.IGNORECASE)


def check_workbook_size(file: File) -> None:
    with reporting_damage(file):
        archive = zipfile.ZipFile(file.stream) if zipfile.is_zipfile(file.stream) else None
        if archive and "xl/workbook.xml" in archive.namelist():
            survey = _Survey(file)
            for pattern in (_SHARED_TEXTS, _SHEETS):
                for name in filter(pattern.fullmatch, archive.namelist()):
                    with archive.open(name) as part:
                        survey.read(part)
        elif file.from_stranger:
            raise InputError(f"{file.name} is a workbook, but not xlsx.", "Save it as xlsx or CSV.")


class _Survey:
    def __init__(self, file: File) -> None:
        self._file = file
        self._lengths: list[int] = []  # of the shared texts
        self._copied = 0
        self._pieces: list[str] = []  # of text, since the last shared text or value began
        self._shared = False
        self._row = self._column = self._rows = self._columns = 0

    def read(self, part: IO[bytes]) -> None:
        self._row = self._rows = self._columns = 0
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._pieces.append
        try:
            parser.ParseFile(part)
        except (expat.ExpatError, IndexError) as error:
            raise ValueError(error) from None  # which is reported as damage
        self._file.check_unpacked_size(self._copied)
        if self._rows * self._columns > MAX_SHEET_CELLS:
            raise InputError(
                f"{self._file.name} has a sheet of {self._rows:,} rows by {self._columns:,} columns, "
                f"and the limit is {MAX_SHEET_CELLS:,} cells.",
                "Delete any stray values outside the table, or save it as CSV.",
            )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._shared = attributes.get("t") == "s"
                self._column += 1
                if place := attributes.get("r"):
                    letters = place.rstrip(digits)
                    self._row, self._column = int(place[len(letters) :]), _column_number(letters)
            case "v" | "is":
                self._pieces.clear()
                self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)
            case "si":
                self._pieces.clear()
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0

    def _end(self, tag: str) -> None:
        match tag.rpartition(":")[2]:
            case "si":
                self._lengths.append(sum(map(len, self._pieces)))
            case "v" if self._shared and self._pieces:
                self._copied += self._lengths[int("".join(self._pieces))]


@lru_cache(MAX_COLUMNS)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters.upper())))
