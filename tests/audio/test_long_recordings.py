import numpy as np
import parselmouth

import praat_capt
from praat_capt import recording
from praat_capt.disk_array import DiskArray
from praat_capt.inference import encoder
from praat_capt.pipeline import steps
from praat_capt.recording import Recording


def test_frames_on_disk_change_no_result(speech, monkeypatch):
    in_memory = praat_capt.annotate(speech.sound, speech.textgrid)
    monkeypatch.setattr(encoder, "_MOST_IN_MEMORY", 0)
    monkeypatch.setattr(steps, "_LONG_S", 0)
    assert isinstance(Recording.open(speech.sound).frames.score_embeddings, DiskArray)
    on_disk = praat_capt.annotate(speech.sound, speech.textgrid)
    for table in "vowels", "consonants", "phones", "words", "utterances":
        assert getattr(on_disk, table) == getattr(in_memory, table) != ()


def test_a_long_sound_is_resampled_only_once(monkeypatch):
    monkeypatch.setattr(recording, "_BLOCK_S", 1)
    noise = np.random.default_rng(0).normal(size=22_050 * 6)
    opened = Recording.open(parselmouth.Sound(noise, 22_050))
    seconds = {n: opened.samples(n, n + 1) for n in (5, 0, 3, 1, 4, 2)}
    monkeypatch.delattr(recording.soxr, "resample")
    assert np.array_equal(opened.samples(0, 6), np.concatenate([seconds[n] for n in range(6)]))
