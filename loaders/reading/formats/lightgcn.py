"""LightGCN's `user venue venue ...` lines, as one row for each pair."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from venuerec.loaders.reading.stream import Block, TableStream
from venuerec.loaders.reading.text import TextFile, lines_of


def open_lightgcn(text: TextFile) -> TableStream:
    def blocks() -> Iterator[Block]:
        with text.open() as reader:
            for first, piece in reader.pieces():
                lines = ["" if line.startswith("#") else line.strip() for line in lines_of(piece)]
                words = pc.utf8_split_whitespace(pa.array(lines))
                venues = pc.list_slice(words, 1)
                rows = np.asarray(pc.list_parent_indices(venues))
                yield Block([pc.list_element(words, 0).take(rows), venues.flatten()], first + rows)

    return TableStream(
        text.file.name, f"text in {text.encoding}", ["1", "2 onward"], blocks, has_header=False
    )
