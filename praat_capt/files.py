"""Reading users' text files and tables, and writing files so that none is ever half-written."""

import contextlib
import csv
import hashlib
import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from praat_capt.errors import CaptError

SOUND_SUFFIXES = frozenset(
    """
    .wav .wave .aif .aiff .aifc .au .snd .nist .sph .flac .mp3 .sound .nsp
    .m4a .mp4 .mov .aac .3gp .amr .ogg .oga .opus .webm .wma .caf .w64 .rf64
    """.split()  # noqa: SIM905
)
"""The lower-case extensions that mark a file in a folder as a recording."""

MAX_TEXT_BYTES = 50_000_000

_WESTERN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5")
_NO_WESTERN_WORD = re.compile(rb"[\xc0-\xff]{3}|[\x80-\xff]{4}")
"""Without one, other scripts are no candidates: statistics would take "Más" for Cyrillic."""
_LINE_END = re.compile("\r\n?|[\f\x85\u2028\u2029]")


class Row(dict[str, str]):
    """A table's cells by lower-case column name, and the `line` of the file that they end on."""

    line = 0


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def praat_finds(path: Path) -> bool:
    """Praat composes a path's accents, so outside macOS it misses files that were named there."""
    return same_file(Path(composed(str(path.absolute()))), path)


@contextlib.contextmanager
def name_for_praat(path: Path) -> Iterator[str]:
    """The file's own name, or a copy's."""
    if praat_finds(path):
        yield str(path.absolute())
        return
    import shutil

    with scratch_file(path) as copy:
        yield str(shutil.copyfile(path, copy))


@contextlib.contextmanager
def scratch_file(name: str | Path) -> Iterator[Path]:
    """Where to put a copy of the named file for Praat."""
    import tempfile

    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "copy")
    except OSError:
        raise CaptError(
            f"{name} cannot be read, as nothing can be written in {tempfile.gettempdir()}. "
            "Check that its disk has room."
        ) from None


def shipped_folder(name: str) -> Path:
    """It lies inside the package once installed, and beside it in a checkout."""
    inside = Path(__file__).resolve().with_name(name)
    return inside if inside.is_dir() else inside.parent.with_name(name)


def key_of(name: str) -> str:
    """The same for names that macOS or Windows takes for the same, so that a corpus can move."""
    return composed(name.casefold())


def check_file(path: Path, max_bytes: int) -> None:
    """Refuse a file that is missing, unreadable, empty or too large."""
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise CaptError(f"{path} {cause}. Check the name.")
    if any("\ud800" <= character <= "\udfff" for character in str(path.absolute())):
        raise CaptError(
            f"{str(path)!a} has a name that is not UTF-8, which Praat needs. Rename it."
        )
    if not os.access(path, os.R_OK):
        raise CaptError(f"{path} may not be read. Check its permissions.")
    size = path.stat().st_size
    if size == 0:
        raise CaptError(f"{path} is empty (0 bytes). Save or copy it again.")
    if size > max_bytes:
        raise CaptError(f"{path} is larger than the limit of {max_bytes // 10**6:,} MB. Split it.")


def praat_reason(error: Exception) -> str:
    """The first line of Praat's complaint, which holds the cause."""
    return str(error).strip().partition("\n")[0].rstrip(".")


def read_text(path: str | Path) -> str:
    """A user's text file, with composed accents."""
    check_file(Path(path), MAX_TEXT_BYTES)
    return composed(decoded_text(Path(path)))


def decoded_text(path: Path) -> str:
    """The same on every system, unlike Praat's decoding. Lines end as Praat ends them, in LF."""
    data = path.read_bytes()
    try:
        text = data.decode(_encoding_of(data))
    except (UnicodeError, LookupError):
        raise CaptError(f"{path} is not plain text or CSV. Save it as UTF-8.") from None
    return _LINE_END.sub("\n", text.replace("\0", "").removeprefix("\ufeff"))


def _encoding_of(data: bytes) -> str:
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf-8"  # as nearly every file is, and chardet takes 0.1 s to start
    import chardet

    candidates = _WESTERN + (_OTHER_SCRIPTS if _NO_WESTERN_WORD.search(data) else ())
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=candidates, prefer_superset=True
    )
    return found["encoding"] or ""


def read_table(path: str | Path, required: Sequence[str]) -> list[Row]:
    """The rows under a CSV file's header, which is the first row with all the required columns.

    Commas, semicolons or tabs separate the cells. Cells are trimmed, and empty rows left out.
    """
    text = read_text(path)
    for delimiter in ",;\t":
        lines = _filled_lines(path, text, delimiter)
        for _, cells in lines:
            header = [cell.lower() for cell in cells]
            if set(required) <= set(header):
                return _rows(path, header, lines)
    raise CaptError(
        f"{path} has no header row with the columns {', '.join(required)}. "
        "Add one, and save the table as CSV."
    )


def _filled_lines(path: str | Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    is_unbalanced = text.count('"') % 2
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if cells and "\n" in cells[-1] and is_unbalanced:
                raise csv.Error("a quote is never closed")
            if any(trimmed := [cell.strip() for cell in cells]):
                yield reader.line_num, trimmed
    except csv.Error as error:
        raise CaptError(f"{path}, line {reader.line_num}: {error}. Check its quotes.") from None


def _rows(path: str | Path, header: list[str], lines: Iterator[tuple[int, list[str]]]) -> list[Row]:
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise CaptError(f'{path} has two columns named "{repeated[0]}". Remove one.')
    rows = []
    for line, cells in lines:
        if any(cells[len(header) :]):
            raise CaptError(
                f"{path}, line {line} has more cells than the header. "
                "Put quotes round a cell that holds the separator."
            )
        if [cell.lower() for cell in cells] != header:  # tables pasted together repeat it
            padded = cells + [""] * len(header)
            rows.append(Row({name: padded[n] for n, name in enumerate(header) if name}))
            rows[-1].line = line
    return rows


def hash_of(data: bytes) -> str:
    return hash_of_pieces([data])


def hash_of_pieces(pieces: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for piece in pieces:
        whole.update(piece)
    return whole.hexdigest()[:32]


def file_hash(path: Path | None) -> str | None:
    """None where there is no file."""
    if path is None or not path.is_file():
        return None
    with path.open("rb") as file:
        return content_hash(file)


def content_hash(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def write_atomically(path: str | Path, *pieces: bytes) -> None:
    """Write a file, making its folder if need be."""
    with replacing(path) as file:
        file.writelines(pieces)


@contextlib.contextmanager
def replacing(
    path: str | Path, when_complete: Callable[[Path], object] | None = None
) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only once it is complete."""
    target = Path(path).resolve()  # or a symbolic link would be replaced, not its file
    partial = target.with_name(f".{os.urandom(16).hex()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if when_complete:
            when_complete(partial)
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    except OSError as error:
        raise CaptError(
            f"{path} cannot be written ({error.strerror}). "
            "Check that its folder is writable and has room, and that no program has it open."
        ) from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def stamp(path: Path) -> list[int]:
    """While it is the same, a file need not be read again."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def same_file(one: Path | None, other: Path) -> bool:
    return one is not None and one.exists() and other.exists() and one.samefile(other)
