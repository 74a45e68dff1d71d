"""Cuts rows into chunks by the size of the job alone, so that threads never change a result.

Each chunk keeps its own partial sums, which are added in chunk order, whichever thread made them.
"""

from xl_kmeans.engine.machine.compiled import Floats, inlined

_ROWS_PER_CHUNK, _MOST_CHUNKS = 1024, 64
# A short table is still worth sharing if it is wide, or has many centres.
_WORK_PER_CHUNK, _MOST_SHORT_CHUNKS = 150_000, 8


def chunk_count(values: Floats, k: int = 1) -> int:
    by_work = min(_MOST_SHORT_CHUNKS, values.size * (k + 8) // _WORK_PER_CHUNK, len(values) // 32)
    return max(1, by_work, min(_MOST_CHUNKS, len(values) // _ROWS_PER_CHUNK))


@inlined
def chunk_rows(chunk: int, chunks: int, rows: int) -> tuple[int, int]:
    return chunk * rows // chunks, (chunk + 1) * rows // chunks
