"""The backup file: a zip of JSON Lines, with a manifest that gives the format and each part's SHA-256."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import file_digest, sha256
from io import BufferedReader
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import orjson
from more_itertools import chunked
from pydantic import BaseModel

from venuerec.domain.errors import InputError
from venuerec.loaders.atomic import replacing

FORMAT = 2
MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 2**16
PARTS = {"rules", "users", "venues", "experiments", "exposures", "tombstones", "files"}
# What `zipfile` raises depends on which byte is wrong.
_DAMAGE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)

Record = dict[str, Any]


class Versioned(BaseModel):
    """All that the manifests of every format have in common."""

    venuerec_backup: int


class ArchivePart(BaseModel):
    records: int
    sha256: str


class Manifest(Versioned):
    created: datetime
    parts: dict[str, ArchivePart]


def is_backup(path: Path) -> bool:
    """By its list of contents alone."""
    try:
        with ZipFile(path) as archive:
            return {MANIFEST, *(f"{name}.jsonl" for name in PARTS)} <= set(archive.namelist())
    except _DAMAGE:
        return False


def write_archive(path: Path, parts: Mapping[str, Iterable[Record]]) -> Manifest:
    """Goes through the parts in the order given. Only its owner can read a new file."""
    manifest = Manifest(venuerec_backup=FORMAT, created=datetime.now(UTC), parts={})
    with replacing(path, 0o600) as stream, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, records in parts.items():
            digest, count = sha256(), 0
            with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
                for some in chunked(records, 100):
                    lines = b"".join(orjson.dumps(record) + b"\n" for record in some)
                    member.write(lines)
                    digest.update(lines)
                    count += len(some)
            manifest.parts[name] = ArchivePart(records=count, sha256=digest.hexdigest())
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


class Archive:
    """A backup whose every part has been verified."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        with archive.open(MANIFEST) as member:
            text = member.read(MAX_MANIFEST_BYTES)
        if (format_ := Versioned.model_validate_json(text).venuerec_backup) > FORMAT:
            raise InputError(
                f"{archive.filename} is in backup format {format_}, and this venuerec reads up to {FORMAT}.",
                "Upgrade venuerec. Nothing was written.",
            )
        self.manifest = Manifest.model_validate_json(text)
        if missing := PARTS - self.manifest.parts.keys():
            raise BadZipFile(missing)
        self.id = sha256(text).hexdigest()
        for name, part in self.manifest.parts.items():
            with self._open(name) as member:
                if file_digest(member, "sha256").hexdigest() != part.sha256:
                    raise BadZipFile(name)

    def records(self, name: str) -> Iterator[Record]:
        with self._open(name) as member:
            yield from map(orjson.loads, member)

    def _open(self, name: str) -> BufferedReader:
        return BufferedReader(self._archive.open(f"{name}.jsonl"), 2**20)  # type: ignore[arg-type]


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with path.open("rb") as stream:
        try:
            archive = Archive(ZipFile(stream))
        except _DAMAGE:
            raise InputError(
                f"{path} is damaged, cut short, or not a venuerec backup. Nothing was written.",
                "Use another copy of it. An export, or any other table, goes to `venuerec load`.",
            ) from None
        yield archive
