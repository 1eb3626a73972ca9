"""Paths, standard input and uploads, unpacked into files that can be read more than once."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.limits import max_unpacked_bytes


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    max_bytes: int | None = None  # once unpacked, if that is to be less than the usual limit


Source = Path | str | Upload  # "-" is standard input


@dataclass(frozen=True)
class File:
    name: str
    stream: IO[bytes]
    max_bytes: int  # how large its content may be once unpacked
    packing: tuple[str, ...] = ()
    from_stranger: bool = False  # if so, formats whose size cannot be told beforehand are refused

    @contextmanager
    def rewound(self) -> Iterator[IO[bytes]]:
        """The stream from its start. It is put back afterwards, so one pass can run inside another."""
        position = self.stream.tell()
        self.stream.seek(0)
        try:
            yield self.stream
        finally:
            if not self.stream.closed:
                self.stream.seek(position)

    def start(self, size: int) -> bytes:
        with self.rewound() as stream:
            return stream.read(size)

    def check_unpacked_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise InputError(
                f"{self.name} unpacks to more than the {self.max_bytes / 2**20:,.0f} MiB allowed for it.",
                "If it is what you expect, save it as plain CSV.",
            )


_COMPRESSIONS: dict[tuple[bytes, ...], tuple[str, Callable[[IO[bytes]], Any]]] = {
    (b"\x1f\x8b",): ("gzip", gzip.open),
    tuple(b"BZh%d1AY" % level for level in range(1, 10)): ("bzip2", bz2.open),
    (b"\xfd7zXZ\x00",): ("xz", lzma.open),
}
_ZIP = b"PK\x03\x04"
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_MAX_LAYERS = 2  # a gzip file inside a zip archive
# zipfile reports a password, or a method that it lacks, as a RuntimeError.
_DAMAGE = (EOFError, OSError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def files_in(source: Source) -> Generator[File, None, None]:
    """The file itself, or each one in an archive. A file is open until the next is asked for."""
    with _opened(source) as (name, stream):
        file = File(name, stream, max_unpacked_bytes(stream.seek(0, io.SEEK_END)))
        if isinstance(source, Upload) and source.max_bytes:
            file = replace(file, max_bytes=source.max_bytes, from_stranger=True)
        yield from _unpacked(file)


@contextmanager
def _opened(source: Source) -> Iterator[tuple[str, IO[bytes]]]:
    if isinstance(source, Upload):
        yield source.name, io.BytesIO(source.data)
    elif str(source) == "-":
        with _copy_of(sys.stdin.buffer) as copy:
            yield "standard input", copy
    else:
        try:
            stream = Path(source).open("rb")  # noqa: SIM115 (closed just below)
        except OSError as error:
            raise InputError(f"{source}: {error.strerror}.", "Check the path and its permissions.") from None
        with stream, stream if stream.seekable() else _copy_of(stream) as seekable:
            yield str(source), seekable


@contextmanager
def _copy_of(pipe: IO[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(pipe, copy)
        yield copy


def _unpacked(file: File) -> Iterator[File]:
    start = file.start(8)
    file.stream.seek(0)
    for signatures, (packing, decompress) in _COMPRESSIONS.items():
        if start.startswith(signatures):
            yield from _expanded(file, packing, decompress(file.stream))
            return
    if start.startswith(_ZIP):
        yield from _members(file)
    else:
        yield file


def _members(file: File) -> Iterator[File]:
    with reporting_damage(file):
        archive = zipfile.ZipFile(file.stream)
    file.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    if _WORKBOOK_MEMBERS.intersection(archive.namelist()):
        yield file
        return
    names = sorted(filter(_holds_data, archive.namelist()))
    if not names:
        raise InputError(f"{file.name} holds no data file.", "Check the archive.")
    for name in names:
        with reporting_damage(file):
            content = archive.open(name)
        yield from _expanded(replace(file, name=f"{file.name}/{name}"), "zip", content)


def _holds_data(member: str) -> bool:
    name = PurePosixPath(member).name.lower()
    return not (
        member.endswith("/")
        or re.match(r"\.|licen[cs]es?\b", name)
        or name.endswith((".md", ".pdf", ".html"))
        or "readme" in name
    )


def _expanded(file: File, packing: str, content: IO[bytes]) -> Iterator[File]:
    if len(file.packing) == _MAX_LAYERS:
        raise InputError(f"{file.name} is packed more than twice over.", "Unpack it first.")
    with tempfile.TemporaryFile() as copy:
        while True:
            with reporting_damage(file):
                chunk = content.read(2**20)
            if not chunk:
                break
            copy.write(chunk)
            # Against the part read so far, which stops a bomb long before it fills the disk.
            limit = min(file.max_bytes, max_unpacked_bytes(file.stream.tell()))
            replace(file, max_bytes=limit).check_unpacked_size(copy.tell())
        yield from _unpacked(replace(file, stream=copy, packing=(*file.packing, packing)))


@contextmanager
def reporting_damage(file: File) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(
            f"{file.name} cannot be unpacked ({error}).", "Fetch it again, or unpack it yourself."
        ) from None
