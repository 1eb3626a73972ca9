"""Limits on files, far above real use. Those on ids and fields are in `domain.values`."""

MAX_LINE_LENGTH = 1_000_000  # characters
MAX_COLUMNS = 2_000
MAX_TOTAL = 1e15  # of one row; up to here a float holds every whole number
MAX_TAXONOMY_DEPTH = 50
MAX_JSON_BYTES = 256 * 2**20  # a single JSON document is parsed whole; JSON Lines is not
MAX_SHEET_CELLS = 30_000_000  # in the rectangle that holds a sheet's values

# Real tables shrink 3 to 30 times.
MAX_EXPANSION = 200
ALWAYS_UNPACKED_BYTES = 64 * 2**20


def max_unpacked_bytes(packed_bytes: int) -> int:
    return max(ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * packed_bytes)
