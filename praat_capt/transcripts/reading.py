"""Reading a transcript of any format. A text file's format is told from what it holds."""

from dataclasses import replace
from pathlib import Path

from praat_capt.errors import CaptError
from praat_capt.files import MAX_TEXT_BYTES, check_file, composed, read_text
from praat_capt.transcripts.transcript import Transcript

SUFFIXES = (".lab", ".txt", ".eaf", ".srt", ".vtt", ".docx", ".rtf", ".json", ".tsv")
"""Of a recording's companions, the first of these is used."""


def read_transcript(path: Path) -> Transcript | None:
    """None for a .json or .tsv file that holds other data."""
    check_file(path, MAX_TEXT_BYTES)
    suffix = path.suffix.lower()
    text = "" if suffix in (".eaf", ".docx") else read_text(path)
    try:
        transcript = _parsed(path, suffix, text)
    except CaptError as error:
        raise CaptError(f"{path},", error.message) from None
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own
        raise CaptError(
            f"{path} is damaged, or is no {suffix} file ({error}). "
            "Save it again from the program that made it."
        ) from None
    return transcript and replace(transcript, name=str(path))


def _parsed(path: Path, suffix: str, text: str) -> Transcript | None:
    from praat_capt.transcripts import columns, elan, subtitles

    if suffix == ".eaf":
        return elan.read_eaf(path)
    if suffix == ".json":
        return subtitles.read_whisper(text)
    if suffix == ".tsv":
        return columns.read_columns(text) if text.startswith("start\tend\ttext") else None
    if suffix == ".docx":
        text = composed(_from_word(path))
    elif text.startswith("{\\rtf"):  # TextEdit saves it under any name
        from striprtf.striprtf import rtf_to_text

        text = composed(rtf_to_text(text, errors="replace"))
    timed = subtitles.read_subtitles(text) or columns.read_columns(text)
    return timed or subtitles.read_stamped(text) or Transcript(text)


def _from_word(path: Path) -> str:
    """The body, with a table's cells between tabs."""
    import zipfile

    import docx

    with zipfile.ZipFile(path) as archive:
        if sum(item.file_size for item in archive.infolist()) > 4 * MAX_TEXT_BYTES:
            raise CaptError("once unpacked, is too large. Save it as plain text.")
    lines = []
    for block in docx.Document(str(path)).iter_inner_content():
        if isinstance(block, docx.table.Table):
            lines += ["\t".join(" ".join(c.text.split()) for c in row.cells) for row in block.rows]
        elif block.style and str(block.style.name).startswith(("Title", "Heading")):
            lines.append(f"({block.text})")  # which a reader may say or not
        else:  # `text` leaves out what was inserted while changes were tracked
            lines.append(
                "".join(run.text for run in block._p.xpath(".//w:r[not(ancestor::w:del)]"))
            )
    return "\n".join(lines)
