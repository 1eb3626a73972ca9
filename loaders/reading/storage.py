"""Columns that grow block by block, in little memory and in time linear in the rows."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

_FEWEST_TO_MERGE = 500_000


class NumberStore:
    """A bytearray grows in place, where joining arrays at the end would hold everything twice."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._bytes = bytearray()

    def add(self, values: NDArray[Any]) -> None:
        self._bytes += np.ascontiguousarray(values, self._dtype).data

    def finish(self) -> NDArray[Any]:
        values, self._bytes = np.frombuffer(self._bytes, self._dtype), bytearray()
        return values


class TextStore:
    """Keeps each distinct text once, and a code for each row."""

    def __init__(self) -> None:
        self._texts = pa.array([], pa.large_string())
        self._codes = NumberStore(np.int32)
        self._waiting: list[pa.DictionaryArray] = []
        self._texts_waiting = 0

    def add(self, cells: pa.Array) -> None:
        self._waiting.append(cells.dictionary_encode())
        self._texts_waiting += len(self._waiting[-1].dictionary)
        # Merging hashes all known texts again, so it waits until there are as many new ones.
        if self._texts_waiting >= max(len(self._texts), _FEWEST_TO_MERGE):
            self._merge()

    def finish(self) -> tuple[NDArray[np.int32], pa.Array]:
        """The rows' codes, and the texts that they stand for, in order of first appearance."""
        self._merge()
        return self._codes.finish(), self._texts

    def _merge(self) -> None:
        dictionaries = [block.dictionary.cast(pa.large_string()) for block in self._waiting]
        merged = pa.concat_arrays([self._texts, *dictionaries]).dictionary_encode()
        codes, start = np.asarray(merged.indices), len(self._texts)
        for block in self._waiting:
            self._codes.add(codes[start:][np.asarray(block.indices)])
            start += len(block.dictionary)
        self._texts, self._waiting, self._texts_waiting = merged.dictionary, [], 0
        pa.default_memory_pool().release_unused()
