"""Bytes into text, in pieces that end where a line ends."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import chardet

from venuerec.domain.errors import InputError, OptionNeededError
from venuerec.loaders.reading.limits import MAX_LINE_LENGTH
from venuerec.loaders.reading.sources import File

PIECE_LENGTH = 4_000_000
UNIT_SEPARATOR = "\x1f"

# With further candidates, a few accents in a Western file pass for Cyrillic, Thai or Baltic.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_SAMPLE = 2**22  # bytes


@dataclass(frozen=True)
class TextFile:
    file: File
    encoding: str
    double_colons: bool = False  # are handed out as UNIT_SEPARATOR, since parsers split at one character

    def read(self, length: int = -1) -> str:
        with self.open() as reader:
            return reader.text.read(length).lstrip("\ufeff")

    @contextmanager
    def open(self) -> Iterator["TextReader"]:
        with self.file.rewound() as stream:
            text = io.TextIOWrapper(stream, self.encoding, newline="")
            try:
                yield TextReader(self, text)
            except UnicodeError:
                raise OptionNeededError(
                    f"{self.file.name} is not {self.encoding} text throughout.",
                    "Name its encoding with --encoding, or save it as UTF-8.",
                    "encoding",
                    [name for name in ("utf-8", "cp1252", "latin-1") if name != self.encoding],
                ) from None
            finally:
                if not stream.closed:
                    text.detach()


def as_text(file: File, encoding: str | None) -> TextFile:
    encoding = (
        encoding
        or chardet.detect(file.start(_SAMPLE), max_bytes=_SAMPLE, include_encodings=_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError(
            f"{file.name} is not a table in any format that can be read.",
            "Use delimited text, JSON Lines, Parquet or xlsx.",
        )
    return TextFile(file, encoding.replace("ascii", "utf-8"))


class TextReader:
    """Counts the lines that it hands out, and refuses one that is too long before it is all in memory."""

    def __init__(self, source: TextFile, text: io.TextIOWrapper) -> None:
        self._source = source
        self.text = text
        self.next_line = 1

    def piece(self, length: int = 0) -> str:
        """At least that many characters, and the rest of their last line. Empty at the end of the file."""
        piece = self.text.read(length) + self.text.readline(MAX_LINE_LENGTH + 2)
        if self.next_line == 1:
            piece = piece.lstrip("\ufeff")
        self._check_line_lengths(piece)
        self.next_line += count_line_ends(piece) + (piece[-1:] not in "\r\n")
        return piece.replace("::", UNIT_SEPARATOR) if self._source.double_colons else piece

    def pieces(self, length: int = PIECE_LENGTH) -> Iterator[tuple[int, str]]:
        """The rest of the file, with the line on which each piece starts."""
        while (line := self.next_line) and (piece := self.piece(length)):
            yield line, piece

    def _check_line_lengths(self, piece: str) -> None:
        start = 0
        while (reach := start + MAX_LINE_LENGTH + 1) <= len(piece):
            end = piece.rfind("\n", start, reach)
            end = max(end, piece.rfind("\r", max(start, end), reach))
            if end < 0:
                raise InputError(
                    f"{self._source.file.name}, line {self.next_line + count_line_ends(piece[:start])}: "
                    f"a line may have up to {MAX_LINE_LENGTH:,} characters.",
                    "Check that the file is a table, with one row a line.",
                )
            start = end + 1


def count_line_ends(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def lines_of(piece: str) -> list[str]:
    """Unlike `str.splitlines`, this breaks only at CR and LF."""
    return io.StringIO(piece, newline="").readlines()
