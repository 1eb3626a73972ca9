import gzip
import io
import subprocess
import sys
import zipfile

import pyarrow as pa
import pytest

from tests.reading.files import parquet, read, rows, venues, xlsx, zipped
from venuerec.domain.errors import InputError
from venuerec.domain.values import MAX_ID_LENGTH, MAX_TEXT_LENGTH
from venuerec.loaders.reading.limits import MAX_COLUMNS, MAX_JSON_BYTES, MAX_LINE_LENGTH

HEADER = b"user,venue\n"


def test_ids_and_fields_may_reach_their_limits_but_not_pass_them():
    id_, name = "é" * MAX_ID_LENGTH, "é" * MAX_TEXT_LENGTH
    assert venues(f"venue_id,name\n{id_},{name}\n")[id_].name == name
    with pytest.raises(InputError, match=r"line 2, column venue_id: .* longer than 512 characters"):
        read(f"venue_id,name\n{id_}x,Dom\n")
    with pytest.raises(InputError, match=r"line 2, column name: .* longer than 10,000 characters"):
        read(f"venue_id,name\nv,{name}x\n")


def test_a_line_may_reach_its_limit_but_not_pass_it():
    content = "user,venue,review\nu,v," + "x" * (MAX_LINE_LENGTH - 4)
    assert len(rows(content + "\nu,w,\n")) == 2
    with pytest.raises(InputError, match="line 2: a line may have up to 1,000,000 characters"):
        read(content + "x\nu,w,\n")


def sparse(path, start, size):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


def one_text_in_every_row():
    return pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000).cast(pa.int32()), ["x" * 100_000])


def one_shared_text_in_every_cell():
    book = zipfile.ZipFile(io.BytesIO(xlsx(Sheet=[["user"]])))
    row = "<row>" + '<c t="s"><v>0</v></c>' * 100 + "</row>"
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 100_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{row * 500}</sheetData></worksheet>",
    }
    return zipped({name: book.read(name) for name in book.namelist()} | parts)


HOSTILE = {
    "shared text": (lambda path: path.write_bytes(one_shared_text_in_every_cell()), "unpacks to more than"),
    "endless line": (
        lambda path: sparse(path, HEADER + (b"u" * 500 + b",v\n") * 9000, 2**31),
        "a line may have up to",
    ),
    "gzip bomb": (
        lambda path: path.write_bytes(gzip.compress(b"u,v\n" * 2**22) * 500),
        "unpacks to more than",
    ),
    "zip bomb": (
        lambda path: path.write_bytes(zipped({"a.csv": b"u,v\n" * 2**24 + HEADER})),
        "unpacks to more than",
    ),
    "nested gzip": (
        lambda path: path.write_bytes(gzip.compress(gzip.compress(gzip.compress(HEADER)))),
        "packed more than twice",
    ),
    "columns": (lambda path: path.write_bytes(b"user,venue" + b",x" * MAX_COLUMNS), "may have up to 2,000"),
    "wide and short": (
        lambda path: path.write_bytes(b"user,venue" + b",x" * 1_990 + b"\n" + b"u\n" * 2_000_000),
        "bad rows",
    ),
    "stray quotes": (
        lambda path: path.write_bytes(HEADER + b"u,v\n" * 100 + b'a","b\n' * 100_000),
        "bad rows",
    ),
    "far cell": (
        lambda path: path.write_bytes(xlsx(Sheet={"A1": "user", "B1": "venue", "XFD1048576": 1})),
        "1,048,576 rows by 16,384 columns",
    ),
    "parquet bomb": (
        lambda path: path.write_bytes(parquet(user=one_text_in_every_row(), venue=one_text_in_every_row())),
        "unpacks to more than",
    ),
    "deep json": (lambda path: path.write_bytes(b"[" + b'{"a":' * 100_000), "not valid JSON"),
    "large json": (lambda path: sparse(path, b'[{"a": 1},' * 2**19, MAX_JSON_BYTES + 1), "more than 256 MiB"),
}

# CPU time rather than a clock, so that a busy machine cannot fail the test.
UNDER_CAPS = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
from venuerec.domain.errors import InputError
from venuerec.loaders.reading.dataset import read_dataset
for path in sys.argv[1:]:
    try:
        print(read_dataset([path]).notes)
    except InputError as error:
        print(str(error).replace("\\n", " "))
"""


def test_input_past_each_limit_is_refused_under_caps_on_memory_and_time(tmp_path):
    for name, (write, _) in HOSTILE.items():
        write(tmp_path / name)
    command = [sys.executable, "-c", UNDER_CAPS, *(tmp_path / name for name in HOSTILE)]
    answers = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for answer, (_, cause) in zip(answers, HOSTILE.values(), strict=True):
        assert cause in answer
