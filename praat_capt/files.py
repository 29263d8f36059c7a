"""Reading users' text files and tables, and writing files so that none is ever half-written."""

import contextlib
import csv
import hashlib
import io
import os
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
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

_READ_FILE = "form Read\nsentence path\nendform\ntext$ = readFile$(path$)"
# Praat takes Windows' curly quotes and dashes for Latin-1's control codes.
_WINDOWS_PUNCTUATION = {n: bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(128, 160)}


class Row(dict[str, str]):
    """A table's cells by lower-case column name, and the `line` of the file that they end on."""

    line = 0


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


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
    """A text file in UTF-8, UTF-16 or Windows Latin-1, with composed accents and LF line ends."""
    check_file(Path(path), MAX_TEXT_BYTES)
    return unicodedata.normalize("NFC", text_by_praat(Path(path)).translate(_WINDOWS_PUNCTUATION))


def text_by_praat(path: Path) -> str:
    """A file's text exactly as Praat decodes it."""
    import parselmouth  # not sooner: a batch with nothing to do needs none of Praat

    try:
        with warnings.catch_warnings(action="ignore", category=parselmouth.PraatWarning):
            _, found = parselmouth.praat.run(
                _READ_FILE, str(path.absolute()), return_variables=True
            )
    except (parselmouth.PraatError, UnicodeError) as error:
        raise CaptError(f"{path} is not text ({praat_reason(error)}). Save it as UTF-8.") from None
    return found["text$"]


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
    return hashlib.sha256(data).hexdigest()[:32]


def file_hash(path: Path | None) -> str | None:
    """None where there is no file."""
    if path is None or not path.is_file():
        return None
    with path.open("rb") as file:
        return content_hash(file)


def content_hash(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def write_atomically(path: str | Path, data: bytes) -> None:
    """Write a file, making its folder if need be."""
    with replacing(path) as file:
        file.write(data)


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
