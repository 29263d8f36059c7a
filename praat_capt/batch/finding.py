"""Find the recordings, their companions and their speakers, and who must be done together."""

import functools
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from praat_capt.batch import speakers
from praat_capt.batch.folder import ResultsFolder, StoredState
from praat_capt.errors import Message, UsageError, explain
from praat_capt.files import SOUND_SUFFIXES, composed, key_of
from praat_capt.ownership import BACKUPS
from praat_capt.settings import Settings
from praat_capt.speakers import Speaker, SpeakerMap
from praat_capt.transcripts import SUFFIXES as _TRANSCRIPTS

_GRID = ".textgrid"


@dataclass(frozen=True)
class Inputs:
    """What the user pointed a command at, by absolute paths, and the settings to do it with."""

    paths: tuple[Path, ...]
    settings: Settings
    textgrids: Path | None = None
    speakers: Path | None = None
    speaker_from_folder: bool = False
    speaker_pattern: str | None = None

    def __post_init__(self) -> None:
        if self.speaker_from_folder and self.speaker_pattern:
            raise UsageError(
                "--speaker-from-folder and --speaker-pattern conflict. Use one of them."
            )


@dataclass(frozen=True)
class RecordingFiles:
    """One recording of the input."""

    stem: str
    """Its path from its INPUT folder, with / and without the extension, as spelled on disk."""
    sound: Path
    grid: Path | None
    transcript: Path | None
    speakers: SpeakerMap
    fault: str | None = None
    """Why it cannot be done."""

    @property
    def file(self) -> str:
        return composed(self.stem)


def find(
    inputs: Inputs, output: ResultsFolder | None = None, states: Sequence[StoredState] = ()
) -> tuple[list[RecordingFiles], dict[str, str]]:
    """The recordings in the order of their names, and a message for each unreadable input.

    `output` is a results folder to pass over, and `states` are its earlier results.
    """
    unreadable: dict[str, str] = {}
    sounds = _distinct(_sounds(inputs.paths, output, states, unreadable))
    if not sounds:
        raise UsageError(
            next(iter(unreadable.values()), None)
            or f"{', '.join(map(str, inputs.paths))}: there are no recordings here. "
            "Give a sound file, such as a WAV, FLAC, MP3 or M4A, or a folder that has some."
        )
    _check_textgrids(inputs.textgrids, len(sounds))
    listing = functools.cache(_listing)
    recordings = [_files(stem, sound, inputs, listing) for stem, sound in sounds.items()]
    if output and states:
        recordings = list(_named_as_before(recordings, output, states))
    return _with_speakers(sorted(recordings, key=lambda files: files.file), inputs), unreadable


def lone_grids(folders: Iterable[Path]) -> Iterator[Path]:
    """The TextGrids in these folders that have no sound beside them, results folders aside."""
    for top in filter(Path.is_dir, folders):
        for here, folders_here, names in _walk(top, lambda _: None):
            is_passed = here != top and "recordings.csv" in names
            folders_here[:] = [name for name in folders_here if name != BACKUPS and not is_passed]
            sounds = {key_of(Path(name).stem) for name in filter(_is_sound, names)}
            grids = (name for name in names if name.lower().endswith(_GRID) and not is_passed)
            yield from (here / name for name in grids if key_of(Path(name).stem) not in sounds)


def sharing_speakers(recordings: Sequence[RecordingFiles]) -> list[list[RecordingFiles]]:
    """The recordings in groups, such that no speaker is in two groups."""
    linked: dict[str, str] = {}

    def root(name: str) -> str:
        while linked.setdefault(name, name) != name:
            linked[name] = linked[linked[name]]
            name = linked[name]
        return name

    for files in recordings:
        first, *others = files.speakers.names
        for other in others:
            linked[root(other)] = root(first)
    groups: dict[str, list[RecordingFiles]] = {}
    for files in recordings:
        groups.setdefault(root(files.speakers.names[0]), []).append(files)
    return list(groups.values())


def _sounds(
    paths: Sequence[Path],
    output: ResultsFolder | None,
    states: Sequence[StoredState],
    unreadable: dict[str, str],
) -> Iterator[tuple[str, Path]]:
    companions = [path for path in paths if path.suffix.lower() in (_GRID, *_TRANSCRIPTS)]
    stems = {
        key_of(str(path.with_suffix(""))) for path in set(paths) - set(companions) if path.name
    }
    for path in paths:
        if path.is_dir():
            for sound in _sounds_under(path, output, states, unreadable):
                yield sound.relative_to(path).with_suffix("").as_posix(), sound
        elif not path.exists():
            unreadable[path.stem] = f"{path} does not exist. Check the name."
        elif path not in companions:
            if not path.name.startswith("._"):
                yield path.stem, path
        elif key_of(str(path.with_suffix(""))) not in stems:  # else a wildcard brought it along
            raise UsageError(
                f"{path} is not a recording. Give the sound file, and name its TextGrid with "
                "--textgrids or its transcript with --text-file."
            )


def _sounds_under(
    top: Path,
    output: ResultsFolder | None,
    states: Sequence[StoredState],
    unreadable: dict[str, str],
) -> Iterator[Path]:
    def note(error: OSError) -> None:
        unreadable[Path(error.filename).name] = explain(error)

    decoded = _decoded(output, states) if output else set()
    for here, _, names in _walk(top, note, *([output.path] if output else [])):
        real, folder = here.resolve(), ResultsFolder(here)
        if not output or real != output.path.resolve():
            decoded |= _decoded(folder, folder.states())
        sounds = [here / name for name in filter(_is_sound, names)]
        stems = Counter(sound.stem for sound in sounds)
        for sound in sounds:
            is_twin = stems[sound.stem] > 1 and sound.suffix == ".wav"
            if real / sound.name in decoded or folder.outputs.wrote(sound.name):
                continue
            if not (is_twin and folder.outputs.wrote_the_like_of(sound)):  # renamed together
                yield sound


def _walk(
    top: Path, on_error: Callable[[OSError], object], *passed_over: Path
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `os.walk`, in order, through links and without what is hidden."""
    passed = {path.resolve() for path in passed_over}
    for parent, folders, names in os.walk(top, onerror=on_error, followlinks=True):
        here = Path(parent)
        passed.add(here.resolve())  # links may lead in a circle
        visible = sorted(name for name in folders if not name.startswith("."))
        folders[:] = [name for name in visible if (here / name).resolve() not in passed]
        yield here, folders, sorted(name for name in names if not name.startswith("."))


def _is_sound(name: str) -> bool:
    return Path(name).suffix.lower() in SOUND_SUFFIXES


def _decoded(folder: ResultsFolder, states: Iterable[StoredState]) -> set[Path]:
    """The WAV files that were made for Praat, unless a receipt shows that one was replaced."""
    wavs = (
        (wav, *folder.outputs_at(wav))
        for wav in (folder.locate(s.decoded) for s in states if s.decoded)
    )
    return {
        wav for wav, outputs, name in wavs if outputs.wrote(name) or not outputs.has_receipt(name)
    }


def _named_as_before(
    recordings: Sequence[RecordingFiles], output: ResultsFolder, states: Sequence[StoredState]
) -> Iterator[RecordingFiles]:
    """One that was first reached from a folder further up keeps the longer name."""
    earlier = {state.sound: state.file for state in sorted(states, key=lambda s: len(s.file))}
    taken = {key_of(files.file) for files in recordings}
    for files in recordings:
        name = earlier.get(output.relative(files.sound), "")
        if name.endswith(f"/{files.file}") and key_of(name) not in taken:
            stem = name.removesuffix(files.file) + files.stem
            files = replace(files, stem=stem, speakers=SpeakerMap(name))
        yield files


def _distinct(sounds: Iterable[tuple[str, Path]]) -> dict[str, Path]:
    """Each file once, under a name that no other has."""
    real = functools.cache(Path.resolve)
    unique: dict[Path, tuple[str, Path]] = {}
    for stem, sound in sounds:
        unique.setdefault(real(sound.parent) / sound.name, (stem, sound))
    owners: dict[str, Path] = {}
    for stem, sound in unique.values():
        if (other := owners.setdefault(key_of(stem), sound)) != sound:
            raise UsageError(
                f"{other} and {sound} would share the result {stem}.TextGrid. "
                "Rename one, or give the folder that holds both as the input."
            )
    return dict(unique.values())


def _check_textgrids(textgrids: Path | None, recordings: int) -> None:
    if textgrids and not textgrids.exists():
        raise UsageError(f"{textgrids} does not exist. Check the name.", about="--textgrids")
    if textgrids and not textgrids.is_dir() and recordings > 1:
        raise UsageError(
            f"--textgrids: {textgrids} is one TextGrid, for {recordings} recordings. "
            "Give a folder that mirrors the audio's."
        )


_Listing = Callable[[Path], dict[str, list[str]]]


def _listing(folder: Path) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for path in sorted(folder.glob("*")):
        names.setdefault(key_of(path.name), []).append(path.name)
    return names


def _look_up(folder: Path, relative: str, listing: _Listing) -> Path | None:
    """A path in any letter case, preferring the one that is spelled the same."""
    for part in relative.split("/"):
        names = listing(folder).get(key_of(part))
        if not names:
            return None
        folder /= part if part in names else names[0]
    return folder


def _files(stem: str, sound: Path, inputs: Inputs, listing: _Listing) -> RecordingFiles:
    grid, *transcripts = (
        _look_up(sound.parent, sound.stem + suffix, listing)
        for suffix in (".TextGrid", *_TRANSCRIPTS)
    )
    files = RecordingFiles(
        stem, sound, grid, next(filter(None, transcripts), None), SpeakerMap(composed(stem))
    )
    if not inputs.textgrids:
        return files
    if not inputs.textgrids.is_dir():
        return replace(files, grid=inputs.textgrids)
    if grid := _look_up(inputs.textgrids, f"{stem}.TextGrid", listing):
        return replace(files, grid=grid)
    fault = Message(
        f"{sound} has no TextGrid at {inputs.textgrids / stem}.TextGrid.",
        "Check that the aligner did it, and that {--textgrids} mirrors the audio's folders.",
    )
    return replace(files, grid=None, fault=fault)


def _with_speakers(recordings: Sequence[RecordingFiles], inputs: Inputs) -> list[RecordingFiles]:
    sounds = {files.file: files.sound for files in recordings}
    table = speakers.listed(inputs.speakers, sounds) if inputs.speakers else {}
    return [_with_speaker(files, inputs, dict(table.get(files.file, {}))) for files in recordings]


def _with_speaker(
    files: RecordingFiles, inputs: Inputs, by_prefix: dict[str, Speaker]
) -> RecordingFiles:
    speaker = by_prefix.pop("", None)
    if not speaker and inputs.speaker_from_folder:
        folder = files.sound.parent
        speaker = Speaker(composed((folder.resolve() if folder.name == ".." else folder).name))
    if not speaker and inputs.speaker_pattern:
        speaker = speakers.by_pattern(inputs.speaker_pattern, files.file, files.sound)
        if not speaker and not by_prefix:
            fault = f"{{--speaker-pattern}} finds no speaker in {files.file}. Correct it."
            return replace(files, fault=Message(f"{files.sound}:", fault))
    return replace(files, speakers=SpeakerMap(files.file, speaker, by_prefix))
