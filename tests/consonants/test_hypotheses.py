import itertools

import numpy as np
import pytest

from praat_capt.inference.frames import STRICT_CLASSES, Frames
from praat_capt.inference.hypotheses import HYPOTHESES, Place, compare


def frames_of(*runs):
    columns = [STRICT_CLASSES.index(phone) for phone, rows in runs for _ in range(rows)]
    logs = np.log(np.eye(len(STRICT_CLASSES))[columns] * 0.9 + 0.1 / len(STRICT_CLASSES))
    return Frames(0.0, logs[:, :-2], logs[:, 0], logs, logs[::2], logs[::2])


@pytest.mark.parametrize(("between", "best"), [([("S", 6)], "S"), ([], "∅"), ([("S", 200)], "S")])
def test_the_sound_between_two_neighbours_fits_best(between, best):
    frames = frames_of(("N", 8), *between, ("T", 8))
    place = Place(0, len(frames.log_posteriors), *map(STRICT_CLASSES.index, "NT"))
    assert HYPOTHESES[compare(frames, [place])[0].argmax()] == best


def test_a_place_scores_the_same_whatever_is_compared_with_it():
    frames = frames_of(("N", 8), ("S", 6), ("T", 8), ("AA", 30))
    places = [Place(a, b, 3, 20) for a, b in itertools.combinations((0, 1, 9, 20, 52), 2)]
    alone = np.concatenate([compare(frames, [place]) for place in places])
    assert np.isfinite(alone).all()
    assert compare(frames, places) == pytest.approx(alone, abs=1e-3)
