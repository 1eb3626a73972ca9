"""Bad rows, kept so that they can be listed, or saved and corrected."""

from collections.abc import Sized
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from venuerec.loaders.atomic import replacing
from venuerec.loaders.reading.stream import quoted
from venuerec.loaders.spreadsheet import escape_formulas

_SCHEMA = pa.schema(
    {"file": pa.string(), "line": pa.int64()}
    | dict.fromkeys(["column", "value", "reason", "row"], pa.string())
)


def reject_table(
    file: str, lines: Sized, column: str, values: object, reasons: object, rows: object
) -> pa.Table:
    """One text stands for the same in every row."""
    parts = file, lines, column, values, reasons, rows
    return pa.table(
        [[part] * len(lines) if isinstance(part, str) else part for part in parts], schema=_SCHEMA
    )


class Rejects:
    def __init__(self) -> None:
        self._tables: list[pa.Table] = []

    def __len__(self) -> int:
        return sum(map(len, self._tables))

    def add(self, table: pa.Table) -> None:
        self._tables.append(table)

    def describe(self, limit: int) -> str:
        """A line for each of the first ones."""
        lines = []
        for row in pa.concat_tables([_SCHEMA.empty_table(), *self._tables])[:limit].to_pylist():
            column = f", column {row['column']}" if row["column"] else ""
            subject = quoted(row["value"]) if row["value"] else "the value" if column else "the row"
            lines.append(f"  line {row['line']}{column}: {subject} {row['reason']}")
        return "\n".join(lines + ["  and more"] * (len(self) > limit))

    def save(self, path: Path) -> None:
        """Writes them as CSV that is safe to open in a spreadsheet."""
        with replacing(path) as file, pyarrow.csv.CSVWriter(file, _SCHEMA) as writer:
            for table in self._tables:
                columns = [
                    each if each.type == pa.int64() else escape_formulas(each) for each in table.columns
                ]
                writer.write_table(pa.table(columns, schema=_SCHEMA))
