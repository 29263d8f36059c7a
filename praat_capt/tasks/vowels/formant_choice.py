"""Choose each vowel's Burg setting by its sound and the speaker's other vowels, not its label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.acoustics.formant_previews import preview, spectra_at
from praat_capt.acoustics.formants import BurgSetting, times_in
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.sharing import portions, shared
from praat_capt.tasks.vowels.formant_guide import GROSS_ERROR, FormantOdds, heard_f2

CANDIDATES = tuple(
    BurgSetting(ceiling_hz, n_formants)
    for n_formants, ceilings in {
        3: (4000,),
        3.5: (4000,),
        4: (4000,),
        4.5: (4000, 4250, 4500, 4750, 5250),
        5: (4000, 5000, 5500),
        5.5: (6250, 6750, 7500),
        6: (6250,),
    }.items()
    for ceiling_hz in ceilings
)
"""Picked greedily, to leave the least error over all voices, in full and telephone band."""

USUAL_FORMANTS = 5
"""Under a ceiling that the user gives."""

FORMANT_WEIGHTS = np.array([1, 1.7, 0.7, 0.2])
_FLANK_WEIGHT = 0.5
_CLOSE_CALL = 0.05
"""The most that the speaker's other vowels can count: as much as a 5% error in F1."""
_BOLDNESS = 1.36
"""The power of the guide's odds that is likeliest for Hillenbrand's training talkers."""
_SHORTLIST = 4
_BATCH, _BATCHES_TOGETHER = 64, 6
_ALIKE = 0.05
_MOST_RIVALS = 3


@dataclass(frozen=True, slots=True)
class BurgChoice:
    settings: tuple[BurgSetting, ...]
    """The best one, and then the runners-up."""
    previewed_hz: tuple[float, ...]
    """F1 to F3 at the midpoint, as the best setting should give them."""
    in_band: int
    """How many formants the recording's band holds. A pole past those is no formant."""
    confidence: float


def assess(
    recording: Recording, vowels: Sequence[Interval], ceiling_hz: float | None
) -> Callable[[], np.ndarray]:
    """Begin, and give the function that waits for a record per vowel, for `choose`.

    A record says how each candidate fares, and what the band holds.
    """
    settings, top_hz = _settings(ceiling_hz), recording.sampling_rate / 2
    batches = (np.array([times_in(v, (50, 20, 80)) for v in x]) for x in portions(vowels, _BATCH))
    calls = (
        (spectra_at(recording.samples, times), heard_f2(recording.frames, times), settings, top_hz)
        for times in batches
    )
    assessed = shared(_assessed, calls, recording.duration, _BATCHES_TOGETHER, are_large=True)
    return lambda: np.concatenate([_blank(0, settings), *assessed])


def choose(assessments: np.ndarray, ceiling_hz: float | None) -> list[BurgChoice]:
    """Decide for all of one speaker's vowels. What suits the others settles a close call."""
    middle = assessments["middle"]
    habit = np.minimum(middle - middle.min(axis=1, keepdims=True), _CLOSE_CALL).mean(axis=0)
    costs = middle + _FLANK_WEIGHT * assessments["flanks"] + habit
    rankings = costs.argsort(kind="stable")[:, :_SHORTLIST]
    settings = _settings(ceiling_hz)
    return [
        BurgChoice(
            tuple(settings[n] for n in ranking if np.isfinite(row["flanks"][n])),
            tuple(row["hz"][ranking[0]].tolist()),
            int(row["in_band"]),
            round(float(row["confidence"][ranking[0]]), 3),
        )
        for ranking, row in zip(rankings, assessments, strict=True)
    ]


def alternatives(
    recording: Recording, vowel: Interval, own: BurgSetting | None
) -> list[BurgSetting]:
    """The other settings, for a user to choose from: first a few that find other formants."""
    (row,) = assess(recording, [vowel], None)()
    ranking = [n for n in row["middle"].argsort(kind="stable") if np.isfinite(row["middle"][n])]
    logs = np.log(np.nan_to_num(row["hz"], nan=1))
    seen = [logs[n] for n in ranking if CANDIDATES[n] == own]
    new, rest = list[BurgSetting](), list[BurgSetting]()
    for n in (n for n in ranking if CANDIDATES[n] != own):
        is_known = any(np.abs(logs[n] - other).max() < _ALIKE for other in seen)
        if is_known or len(new) == _MOST_RIVALS:
            rest.append(CANDIDATES[n])
        else:
            new.append(CANDIDATES[n])
            seen.append(logs[n])
    return new + rest


def _settings(ceiling_hz: float | None) -> tuple[BurgSetting, ...]:
    return CANDIDATES if ceiling_hz is None else (BurgSetting(ceiling_hz, USUAL_FORMANTS),)


def _blank(count: int, settings: tuple[BurgSetting, ...]) -> np.ndarray:
    each = (np.float32, (len(settings),))
    fields: list[tuple] = [("middle", *each), ("flanks", *each), ("confidence", *each)]
    fields += [("hz", np.float32, (len(settings), 3)), ("in_band", np.int8)]
    return np.zeros(count, fields)


def _assessed(
    spectra: np.ndarray, f2: np.ndarray, settings: tuple[BurgSetting, ...], top_hz: float
) -> np.ndarray:
    """Try every setting at the midpoint, and the best few at 20 and 80% as well."""
    ceilings = np.array([setting.ceiling_hz for setting in settings])
    possible = ceilings <= max(top_hz, ceilings.min())
    into = _blank(len(spectra), settings)
    opinions = FormantOdds.on(spectra).hearing(f2).probabilities
    middle, flanks = FormantOdds(opinions[:, 0]), FormantOdds(opinions[:, 1:])
    hz = preview(spectra[:, 0], settings, possible)
    into["middle"] = np.where(possible, middle.expected_error(hz) @ FORMANT_WEIGHTS, np.inf)
    into["hz"] = hz[..., :3]
    chance = middle.chance_within(hz, GROSS_ERROR)[..., :2].prod(axis=-1).clip(0, 1)
    into["confidence"] = chance**_BOLDNESS / (chance**_BOLDNESS + (1 - chance) ** _BOLDNESS)
    into["in_band"] = np.count_nonzero(FormantOdds(opinions).in_band.mean(axis=1) > 0.5, axis=-1)
    shortlisted = possible & (into["middle"].argsort(kind="stable").argsort() < _SHORTLIST)
    errors = flanks.expected_error(preview(spectra[:, 1:], settings, shortlisted[:, None]))
    into["flanks"] = np.where(shortlisted, errors.sum(axis=1) @ FORMANT_WEIGHTS, np.inf)
    return into
