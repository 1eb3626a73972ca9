"""Ways to make small files, and to look at what was read from them."""

import io
import math
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet

from venuerec.domain.values import NO_TIME
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.sources import Upload

EXAMPLE = Path(__file__).parents[1] / "data" / "checkins.csv"


def file(content, name="file"):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def read(*contents, venues=None, users=None, categories=None, **options):
    lists = {"venues": venues, "users": users, "categories": categories}
    given = {kind: [file(content, kind)] for kind, content in lists.items() if content is not None}
    return read_dataset([file(content) for content in contents], **given, options=ReadOptions(**options))


def activity(content, **options):
    [only] = read(content, **options).dataset.activities
    return only


def rows(content, **options):
    """Each row as (user, venue, time, total), with None for what it lacks."""
    table = activity(content, **options).rows
    return [
        (user, venue, _iso(time), None if math.isnan(total) else total)
        for user, venue, time, total in table[["user_id", "venue_id", "time", "total"]].itertuples(
            index=False
        )
    ]


def said(content, **options):
    """Each row of feedback as (venue, kind), or as (venue, value) if it is a rating."""
    return [
        (venue, value if kind == "rating" else kind)
        for table in read(content, **options).dataset.feedback
        for venue, kind, value in table.rows[["venue_id", "kind", "value"]].itertuples(index=False)
    ]


def venues(*contents, **options):
    return {venue.id: venue for venue in read(*contents, **options).dataset.venues}


def _iso(time):
    if time == NO_TIME:
        return None
    instant = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=time)
    return instant.replace(tzinfo=None).isoformat()


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def parquet(**columns):
    saved = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(columns), saved)
    return saved.getvalue()


def xlsx(**sheets):
    """Each sheet is a list of rows, or a dict of values by cell."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, content in sheets.items():
        sheet = workbook.create_sheet(name)
        if isinstance(content, dict):
            for cell, value in content.items():
                sheet[cell] = value
        else:
            for row in content:
                sheet.append(row)
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:body><table:table table:name="S">{lines}</table:table></office:body>',
        }
    )
