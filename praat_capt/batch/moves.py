"""A recording is one recording, however it is reached or renamed, so its result follows it."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from praat_capt.batch.finding import RecordingFiles
from praat_capt.batch.folder import ResultsFolder, StoredState
from praat_capt.files import file_hash, key_of, same_file


def misnamed(
    folder: ResultsFolder, states: Sequence[StoredState], recordings: Sequence[RecordingFiles]
) -> list[tuple[StoredState, RecordingFiles]]:
    """The states that belong to one of these recordings, but were stored under another name."""
    by_path = {folder.relative(files.sound): files for files in recordings}
    by_name = {key_of(files.file): files for files in recordings}
    known = {key_of(state.file) for state in states}
    newcomers = [files for name, files in by_name.items() if name not in known]

    @functools.cache
    def newcomers_by(identify: Callable[[Path], object]) -> dict[object, RecordingFiles]:
        return {identify(files.sound): files for files in newcomers}

    found = []
    for state in states:
        owner = by_path.get(state.sound) or by_name.get(key_of(state.file))
        if not owner and newcomers:  # reached through a link, or gone and known by its content
            sound = folder.locate(state.sound)
            if sound.exists():
                owner = newcomers_by(Path.resolve).pop(sound.resolve(), None)
            else:
                owner = newcomers_by(file_hash).pop(state.sound_hash, None)
        if owner and key_of(owner.file) != key_of(state.file):
            found.append((state, owner))
    # The longest first, which may leave its old name to the next.
    return sorted(found, key=lambda pair: -len(pair[1].file))


def move(folder: ResultsFolder, state: StoredState, files: RecordingFiles) -> None:
    """Store a result under its recording's name. Of two that were edited, neither is touched."""
    old, new = folder.locate(state.textgrid), folder.result(files.stem)
    rival = folder.state(files.file)
    if not same_file(old, folder.result(state.file)) and old.exists():
        new = old  # it was written in place
    elif not old.exists() and not old.is_relative_to(folder.locate(".")):
        new = files.grid or old  # and was renamed with its sound
    is_free = not new.exists() or file_hash(new) == file_hash(old) or not old.exists()
    body = folder.body(state.file)
    if body and (_is_untouched(folder, rival) if rival else is_free):
        moved = replace(state, file=files.file, textgrid=folder.relative(new), decoded=None)
        moved = replace(moved, sound=folder.relative(files.sound), recipe="")
        content = [old.read_bytes()] if old.exists() and old != new else []
        folder.commit(moved, replace(body, rows={}, speakers=[]), content)
        is_spare = bool(content)
    else:
        is_spare = same_file(old, folder.result(state.file)) and _is_untouched(folder, state)
    if is_spare:
        old.unlink()
    if state.decoded:
        outputs, name = folder.outputs_at(folder.locate(state.decoded))
        if outputs.wrote(name):
            outputs.remove(name)
    folder.forget(state.file)


def _is_untouched(folder: ResultsFolder, state: StoredState) -> bool:
    return not state.edited and file_hash(folder.locate(state.textgrid)) == state.textgrid_hash
