"""Arrays that grow with a recording's length, kept out of memory."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from praat_capt.errors import CaptError


class DiskArray:
    """Rows in a nameless temporary file. It is as long as the last row that was written."""

    def __init__(self, row_shape: tuple[int, ...], dtype: DTypeLike) -> None:
        import tempfile  # only a long recording waits for it

        self._folder = tempfile.gettempdir()
        self._row = np.empty(row_shape, dtype)
        self._length = 0
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._length

    def __setitem__(self, where: slice, rows: np.ndarray) -> None:
        # Not through a map, where a full disk would kill the process.
        try:
            self._file.seek(where.start * self._row.nbytes)
            self._file.write(rows.astype(self._row.dtype).tobytes())
            self._file.flush()
        except OSError as error:
            raise CaptError(
                f"A temporary file in {self._folder} cannot be written "
                f"({error.strerror}). Make room there, or set TMPDIR to another folder."
            ) from None
        self._length = max(self._length, where.start + len(rows))

    def __getitem__(self, key: Any) -> np.ndarray:
        rows, *rest = key if isinstance(key, tuple) else (key,)
        if isinstance(rows, slice) and rows.step is None:  # quicker than a map, for a few rows
            first, stop, _ = rows.indices(self._length)
            values = np.empty((max(stop - first, 0), *self._row.shape), self._row.dtype)
            self._file.seek(first * self._row.nbytes)
            self._file.readinto(values.data)
            return values[:, *rest]
        # Mapped only for now, so that what was read does not stay in memory.
        shape = self._length, *self._row.shape
        return np.array(np.memmap(self._file, self._row.dtype, "r", shape=shape)[key])
