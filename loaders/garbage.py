"""Python looks for cycles after every 700 new lists and dicts, and Bolt's rows are made of little else."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Saves about a tenth of the time. Whatever is in no cycle is freed at once, as ever."""
    before = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)
