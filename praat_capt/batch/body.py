"""The second line of a recording's state, whose rows are never all in memory as cells.

Tabs, which to JSON are only space, stand round each portion of rows. So a portion can be found and
parsed alone.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BufferedIOBase
from typing import Any

from praat_capt.sharing import portions

_Rows = Iterable[Sequence[str]]

_PORTION = 500
_READ_BYTES = 2**18


@dataclass(frozen=True)
class StoredBody:
    """The large part of a state, which is read only when it is needed."""

    baseline: dict[str, Any]
    rows: Mapping[str, _Rows]
    """Each table's, which can be gone through once."""
    speakers: list[dict[str, Any]]

    def pieces(self) -> Iterator[bytes]:
        yield b'{"baseline":%s,"rows":{' % compact(self.baseline)
        for table, (name, rows) in enumerate(self.rows.items()):
            yield b"%s%s:[" % (b"," if table else b"", compact(name))
            for n, portion in enumerate(portions(rows, _PORTION)):
                yield b"%s\t%s\t" % (b"," if n else b"", compact(portion)[1:-1])
            yield b"]"
        yield b'},"speakers":%s}' % compact(self.speakers)

    @classmethod
    def parse(cls, file: BufferedIOBase) -> "StoredBody":
        pieces = [b""]
        while block := file.read(_READ_BYTES):  # so that the line is not in memory twice
            first, *rest = block.split(b"\t")
            pieces[-1:] = pieces[-1] + first, *rest
        unparsed = pieces[1::2]
        pieces[1::2] = (b"%d" % n for n in range(len(unparsed)))

        def rows(items: list[Any]) -> _Rows:
            for item in items:  # a portion's number or, from release 0.1.0, a row
                yield from json.loads(b"[%s]" % unparsed[item]) if type(item) is int else [item]

        values = json.loads(b"".join(pieces))
        tables = {name: rows(items) for name, items in dict(values["rows"]).items()}
        return cls(values["baseline"], tables, values["speakers"])


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
