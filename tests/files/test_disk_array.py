import errno
import io
import tempfile

import numpy as np
import pytest

from praat_capt.disk_array import DiskArray
from praat_capt.errors import CaptError


def test_rows_written_in_any_order_are_read_as_from_an_array():
    whole = np.random.default_rng(0).normal(size=(50, 3))
    stored = DiskArray((3,), np.float16)
    for first, stop in (20, 50), (0, 7), (7, 20):
        stored[first:stop] = whole[first:stop]
    assert len(stored) == 50
    for key in np.s_[5:30, 40:90, 9:9, 9:3, ::7, (slice(None), 1), np.array([[49, 0], [7, 7]])]:
        assert np.array_equal(stored[key], whole[key].astype(np.float16))


def test_a_full_disk_is_named(monkeypatch):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", Full)
    with pytest.raises(CaptError, match=r"No space left.*TMPDIR"):
        DiskArray((), np.int16)[0:] = np.zeros(5)
