import pickle

import parselmouth
import pytest
from parselmouth.praat import call

import praat_capt
from praat_capt.textgrid import read_grid, to_tgt

CAPT = ["capt-vowel", "capt-aspiration", "capt-proficiency", "capt-feedback", "capt-consonant"]


def names(result):
    return [tier.name for tier in result.grid.tiers]


@pytest.fixture(scope="module")
def saved(speech, tmp_path_factory):
    return speech.save(tmp_path_factory.mktemp("api"))


@pytest.fixture(scope="module")
def result(saved):
    return praat_capt.annotate(saved, saved.with_suffix(".TextGrid"))


def test_every_vowel_and_stop_gets_a_record(result, speech):
    phones = speech.transcription.phones
    assert [v.target for v in result.vowels] == [p.target for p in phones if p.kind == "vowel"]
    assert [s.target for s in result.stops] == [p.target for p in phones if p.kind == "stop"]
    assert 0 <= result.utterances[0].total <= 10
    assert names(result) == ["words", "phones", *CAPT]


def test_objects_give_what_paths_give_and_are_not_changed(result, saved, speech):
    sound, grid = parselmouth.Sound(str(saved)), speech.textgrid
    before = sound.copy(), read_grid(grid)
    for given in (grid, to_tgt(read_grid(grid))):
        assert praat_capt.annotate(sound, given).vowels == result.vowels
    assert (sound, read_grid(grid)) == before


def test_a_result_is_saved_converted_and_pickled(result, tmp_path):
    result.save(tmp_path / "out.TextGrid")
    assert read_grid(tmp_path / "out.TextGrid") == result.grid
    assert call(result.to_parselmouth(), "Get number of tiers") == 7
    assert result.to_tgt().get_tier_names() == names(result)
    assert pickle.loads(pickle.dumps(result)).stops == result.stops


def test_capt_tiers_are_kept_unless_overwritten(result, saved):
    grid = result.to_parselmouth()
    first = result.vowels[0].interval.middle
    call(grid, "Set interval text", 3, call(grid, "Get interval at time", 3, first), "OY1")
    kept = praat_capt.annotate(saved, grid)
    assert [(v.heard, v.edited) for v in kept.vowels[:2]] == [
        ("OY", True),
        (result.vowels[1].heard, False),
    ]
    assert [(s.heard, s.vot_ms, s.edited) for s in kept.stops] == [
        (s.heard, s.vot_ms, False) for s in result.stops
    ]
    assert praat_capt.annotate(saved, grid, overwrite=True).grid == result.grid


def test_a_text_is_aligned_and_its_unread_words_are_listed(saved, speech):
    found = praat_capt.annotate(saved, text=f"{speech.text} Nobody ever read this last line.")
    unread = [word.word for word in found.words if word.start is None]
    assert unread == ["Nobody", "ever", "read", "this", "last", "line"]
    assert any("'Nobody' was not read" in problem.reason for problem in found.problems)


def test_only_some_tasks_are_done(saved, speech):
    found = praat_capt.annotate(saved, speech.textgrid, only="aspiration")
    assert found.stops and not found.vowels and not found.utterances
    assert not {"capt-vowel", "capt-proficiency"} & set(names(found))


def test_another_language_has_no_scores_and_needs_a_text(saved, speech):
    assert names(praat_capt.annotate(saved, speech.textgrid, language="es"))[2:] == CAPT[:2]
    with pytest.raises(praat_capt.CaptError, match="has no text"):
        praat_capt.annotate(saved, language="es")


@pytest.mark.parametrize(
    "wrong",
    [
        {"only": "vowels"},
        {"pause": 0},
        {"vowel_model": "x"},
        {"device": "tpu"},
        {"language": "English"},
    ],
)
def test_a_wrong_keyword_is_a_usage_error(saved, wrong):
    with pytest.raises(praat_capt.UsageError):
        praat_capt.annotate(saved, **wrong)


def test_the_channel_that_is_named_is_measured(speech, saved, result):
    values = parselmouth.Sound(str(saved)).values[0]
    stereo = parselmouth.Sound([values[::-1], values], speech.sound.sampling_frequency)
    found = praat_capt.annotate(stereo, speech.textgrid, channel=2)
    assert found.speakers[0].channel == 2
    assert [vowel.heard for vowel in found.vowels] == [vowel.heard for vowel in result.vowels]
