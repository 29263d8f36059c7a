import pickle
from dataclasses import astuple

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from praat_capt.errors import CaptError
from praat_capt.plugin import state
from praat_capt.plugin.ahead import encoding_ahead
from praat_capt.plugin.exchange import PraatObject, Reply
from praat_capt.plugin.jobs import pairs
from praat_capt.plugin.pictures import as_typed
from praat_capt.plugin.wording import in_praat_terms
from praat_capt.recording import Recording


def objects(*names):
    return [PraatObject(name.split()[0], n, name.split()[1], "") for n, name in enumerate(names, 1)]


def test_one_pair_may_have_any_names():
    ((sound, grid),) = pairs(objects("TextGrid x", "LongSound y"))
    assert (sound.name, grid.name) == ("y", "x")


def test_several_are_paired_by_name():
    found = pairs(objects("Sound a", "Sound b", "TextGrid B_capt", "TextGrid a"))
    assert [(sound.id, grid.id) for sound, grid in found] == [(1, 4), (2, 3)]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (("Sound a", "Sound b", "TextGrid a"), "Sound b has no TextGrid"),
        (("Sound a", "TextGrid a", "TextGrid b"), "TextGrid b has no sound"),
        (("Sound a", "TextGrid a", "TextGrid a_capt"), "more than one"),
        (("Sound a", "Sound a", "TextGrid a"), "more than one"),
        (("Sound a",), "together with its TextGrid"),
    ],
)
def test_a_doubtful_pairing_is_refused(names, cause):
    with pytest.raises(CaptError, match=cause):
        pairs(objects(*names))


@pytest.mark.parametrize(
    ("label", "drawn"),
    [("p_h", "p\\_ h"), ("50% #^", "50\\%  \\# \\^ "), ("\\sw", "ə"), ("r\\", "r\\bs")],
)
def test_a_label_in_a_picture_switches_no_text_style(label, drawn):
    assert as_typed(label) == drawn


def test_a_long_recordings_state_survives_sorting_and_a_binary_file(tmp_path):
    stored = state.State(text=' "é" ' * 40_000, times=list(range(20_000)))
    reply = Reply(tmp_path / "1.request")
    reply.add_table("review", [state.COLUMN], [[""], *([cell] for cell in stored.cells())])
    table = parselmouth.read(str(tmp_path / "1.out0"))
    call(table, "Reflect rows")
    table.save_as_binary_file(str(tmp_path / "saved"))
    assert state.read(str(tmp_path / "saved")) == stored


def test_an_option_without_a_field_is_sent_to_the_terminal():
    error = CaptError("Odd labels.", "Give {--language}, or map them with {--label-map}.")
    assert str(error) == "Odd labels. Give --language, or map them with --label-map."
    message = in_praat_terms(pickle.loads(pickle.dumps(error)).message.parts)
    assert message.startswith("Odd labels. Give the form's Language field, or")
    assert "no field for --label-map. For that, use a terminal" in message


def test_a_users_text_is_never_taken_for_an_option():
    inner = CaptError('"--language {--overwrite}" is odd.', "Correct {--phone-tier}.")
    assert in_praat_terms(CaptError("a --overwrite.wav:", inner.message).message.parts) == (
        'a --overwrite.wav: "--language {--overwrite}" is odd. '
        "Correct the Phone tier field of CAPT annotate."
    )


def test_encoding_ahead_gives_the_same_frames():
    sound = parselmouth.Sound(np.random.default_rng(0).normal(0, 0.1, (2, 44_100)), 44_100, 1.5)
    ahead, plain = encoding_ahead(Recording.open(sound, 2)), Recording.open(sound, 2)
    np.testing.assert_equal(ahead.samples(1, 3), plain.samples(1, 3))
    np.testing.assert_equal(astuple(ahead.frames), astuple(plain.frames))
