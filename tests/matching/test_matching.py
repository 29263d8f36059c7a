"""Sounds and labels that disagree, through the Python call and the command alone."""

import base64
import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import parselmouth
import pytest
import soxr
from click.testing import CliRunner
from parselmouth.praat import call

from praat_capt import CaptError, annotate
from praat_capt.cli import cli

RATE = 16_000
EXAMPLE = Path(__file__).parents[2] / "examples" / "day-out.flac"
OTHER = "Nobody knew where the old man was going, or why he had left us so early in the year."


def sound_of(*channels):
    return parselmouth.Sound(np.array(channels), RATE)


def total(result):
    return result.speakers[0].summary.total


def notes(result):
    return " ".join(problem.reason for problem in result.problems)


def f1(result):
    return np.array([vowel.f1_50 for vowel in result.vowels], float)


def moved(grid, seconds):
    grid = grid.copy()
    call(grid, "Shift times by", seconds)
    return grid


def mp3(samples, rate, path, **options):
    frame = av.AudioFrame.from_ndarray(
        soxr.resample(samples, RATE, rate).astype(np.float32)[None], "fltp", "mono"
    )
    frame.sample_rate = rate
    with av.open(str(path), "w", options=options) as container:
        # With its bit reservoir, PyAV 19.2's encoder fails at this bit rate and 44.1 kHz.
        settings = {"b": "128000", "reservoir": "0"}
        stream = container.add_stream("libmp3lame", rate, settings, layout="mono")
        container.mux(stream.encode(frame) + stream.encode(None))
    return path


def run(*arguments):
    ended = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert ended.exit_code == 0, ended.output


def rows(folder, table):
    with (folder / f"{table}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def voice(speech):
    return np.pad(speech.sound.values[0], RATE // 2)


@pytest.fixture(scope="module")
def grid(voice, speech):
    """The words and phones as an aligner gives them."""
    aligned = annotate(sound_of(voice), text=speech.text, only="vowel").to_parselmouth()
    while call(aligned, "Get number of tiers") > 2:
        call(aligned, "Remove tier", 3)
    return aligned


@pytest.fixture(scope="module")
def right(voice, grid):
    return annotate(sound_of(voice), grid)


@pytest.fixture(scope="module")
def talker(voice, synthesise):
    return np.resize(synthesise(OTHER, "Female1").sound.values[0], len(voice))


def test_a_right_pair_gets_no_note(right, speech):
    assert not re.search("TextGrid|clipped|noisy", notes(right))
    for start, end in [(0.02, speech.words[-1].end - 0.03), (-1, 20)]:
        part = speech.sound.extract_part(start, end, preserve_times=True)
        assert "TextGrid" not in notes(annotate(part, speech.textgrid, only="aspiration"))


@pytest.mark.parametrize(("rate", "ms"), [(16_000, 66), (44_100, 37), (48_000, 34)])
def test_an_mp3_gives_the_wavs_results_on_either_axis(voice, grid, right, tmp_path, rate, ms):
    path = mp3(voice, rate, tmp_path / "a.mp3")
    aligners, praats = annotate(path, grid), annotate(path, moved(grid, ms / 1000))
    assert f"{ms} ms later" in notes(aligners) and "MP3" in notes(aligners)
    assert "TextGrid" not in notes(praats)
    for result in aligners, praats:
        assert total(result) == pytest.approx(total(right), abs=0.5)
        assert np.nanmedian(np.abs(f1(result) / f1(right) - 1)) < 0.02


def test_an_mp3_without_a_header_frame_has_other_lags(voice, grid, tmp_path):
    path = mp3(voice, RATE, tmp_path / "a.mp3", write_xing="0")
    assert "30 ms later" in notes(annotate(path, grid, only="vowel"))
    assert "39 ms earlier" in notes(annotate(path, moved(grid, 1105 / RATE), only="vowel"))


@pytest.mark.filterwarnings("ignore::parselmouth.PraatWarning")
@pytest.mark.parametrize("options", [{"only": "aspiration"}, {"language": "de"}])
def test_an_mp3_is_known_as_a_sound_with_no_name(voice, grid, tmp_path, options):
    decoded = parselmouth.Sound(str(mp3(voice, 44_100, tmp_path / "a.mp3")))
    nameless = parselmouth.Sound(decoded.values, 44_100)
    assert "37 ms later" in notes(annotate(nameless, grid, **options))


@pytest.mark.parametrize("ms", [-400, -90, -50, 50, 90])
def test_a_grid_that_is_off_is_measured_at_its_lag_and_not_moved(voice, grid, right, ms):
    off = moved(grid, ms / 1000)
    result = annotate(sound_of(voice), off)
    assert f"{abs(ms)} ms {'earlier' if ms > 0 else 'later'}" in notes(result)
    assert total(result) == pytest.approx(total(right), abs=0.05)
    assert f1(result) == pytest.approx(f1(right), abs=2, nan_ok=True)
    for found, own in zip(result.grid.tiers[:3], right.grid.tiers, strict=False):
        starts = [item.start + ms / 1000 for item in own.labelled]
        assert [item.start for item in found.labelled] == pytest.approx(starts)


def test_a_word_tier_that_is_off_is_measured_at_its_lag(voice, grid):
    words = call(grid, "Extract one tier", 1)
    result = annotate(sound_of(voice), moved(words, -0.09))
    assert re.search("(80|90|100) ms later", notes(result))
    assert total(result) == pytest.approx(total(annotate(sound_of(voice), words)), abs=0.5)


def test_an_edit_keeps_the_lag_and_the_report_plays_at_it(voice, grid, tmp_path):
    out = tmp_path / "out"
    sound_of(voice).save(str(tmp_path / "a.wav"), "WAV")
    moved(grid, -0.3).save(str(tmp_path / "a.TextGrid"))
    run("annotate", tmp_path / "a.wav", "-o", out)
    before = rows(out, "vowels")
    edited = parselmouth.read(str(out / "a.TextGrid"))
    call(edited, "Set interval text", 3, 2, "OY1")
    edited.save(str(out / "a.TextGrid"))
    run("annotate", tmp_path / "a.wav", "-o", out)
    assert [row.get("lag_s") for row in rows(out, "recordings")] == ["0.3"]
    assert [row["f1_50"] for row in rows(out, "vowels")] == [row["f1_50"] for row in before]
    assert [row["edited"] for row in rows(out, "vowels")][:2] == ["TRUE", "FALSE"]

    def played(audio):
        run("report", out, "--audio", audio)
        page = (out / "report.html").read_text("utf-8")
        return json.loads(re.search(r'id="sounds"[^>]*>(.*?)</script>', page, re.S)[1])[0]

    embedded = played("embed")
    with av.open(io.BytesIO(base64.b64decode(embedded["mp3"]))) as container:
        heard = np.hstack([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    place = np.correlate(voice[: 2 * RATE], heard[:RATE]).argmax()
    # Decoders pad it differently, so the player goes by the click at its end.
    click = len(heard) - RATE // 7 + heard[-(RATE // 7) :].argmax()
    assert (place + click) / RATE == pytest.approx(embedded["click"] + 0.3, abs=0.005)
    assert played("link")["lag"] == 0.3


@pytest.mark.parametrize("options", [{}, {"only": "aspiration"}])
def test_another_recordings_grid_of_the_same_length_is_refused(voice, grid, options):
    other = parselmouth.Sound(str(EXAMPLE)).resample(RATE).values[0, : len(voice)]
    with pytest.raises(CaptError, match="does not fit"):
        annotate(sound_of(other), grid, **options)


def test_labels_outside_the_sound_are_refused(voice, grid):
    for sound, labels in (voice[: 3 * RATE], grid), (voice, moved(grid, 10)):
        with pytest.raises(CaptError, match="does not fit"):
            annotate(sound_of(sound), labels)


def test_the_part_after_a_cut_in_a_long_recording_is_named(voice, grid):
    long_grid = call([grid.copy() for _ in range(11)], "Concatenate")
    cut = np.delete(np.tile(voice, 11), slice(8 * len(voice), 8 * len(voice) + 1600))
    result = annotate(sound_of(cut), long_grid, only="proficiency")
    (misfit,) = [problem for problem in result.problems if "does not fit" in problem.reason]
    assert misfit.end > 10 * len(voice) / RATE and misfit.start > 6 * len(voice) / RATE


@pytest.mark.parametrize(("channel", "gain"), [(1, 2), (2, 2), (1, 0.5), (2, 0.5)])
def test_the_channel_that_fits_is_measured(voice, talker, grid, right, speech, channel, gain):
    stereo = sound_of(*[voice, talker * gain][:: 1 if channel == 1 else -1])
    for labels in {"textgrid": grid}, {"text": speech.text}:
        result = annotate(stereo, **labels)
        assert result.vowels == right.vowels
        assert f"only channel {channel}" in notes(result)


def test_of_two_microphones_the_cleaner_is_measured(voice, grid, right):
    hiss = np.random.default_rng(0).normal(size=len(voice)) * 0.003
    result = annotate(sound_of(np.roll(voice, 16) + hiss, voice), grid)
    assert (result.speakers[0].channel, result.vowels) == (2, right.vowels)
    assert annotate(sound_of(voice, voice / 2), grid, only="vowel").speakers[0].channel is None


def test_one_text_for_both_sides_of_a_dialogue_keeps_both(voice, synthesise, speech):
    answer = synthesise(OTHER, "Female1").sound.values[0]
    stereo = sound_of(np.pad(voice, (0, len(answer))), np.pad(answer, (len(voice), 0)))
    result = annotate(stereo, text=f"{speech.text} {OTHER}", only="proficiency")
    assert all(word.start is not None for word in result.words)


def test_the_channel_that_is_asked_for_is_measured(voice, talker):
    for channel, alone in enumerate((voice, talker), 1):
        asked = annotate(sound_of(voice, talker), channel=channel, only="vowel")
        assert asked.vowels == annotate(sound_of(alone), only="vowel").vowels


def test_clipping_and_noise_are_noted(voice, grid, tmp_path):
    clipped = (voice * 10).clip(-1, 1)
    noisy = voice + np.random.default_rng(0).normal(size=len(voice)) * voice.std() * 0.7
    assert "is clipped" in notes(annotate(sound_of(clipped * 0.3), grid, only="vowel"))
    compressed = mp3(clipped * 0.8, 44_100, tmp_path / "a.mp3")
    assert "is clipped" in notes(annotate(compressed, grid, only="vowel"))
    assert "very noisy" in notes(annotate(sound_of(noisy), grid, only="vowel"))


def test_unclear_speech_gets_a_low_score_and_a_note(synthesise, speech):
    mumbled = synthesise("Gim na ma nga ni na min dam. Ji num nu ngum mung nu zung.", "Male3", 110)
    result = annotate(mumbled.sound, text=speech.text)
    assert total(result) < 5 and "too unclear" in notes(result)
    with pytest.raises(CaptError, match="does not match"):
        annotate(EXAMPLE, text=OTHER)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_does_not_grow_with_words_that_the_dictionary_lacks(speech, tmp_path):
    script = """if True:
        import itertools, sys, praat_capt
        words = ["zo" + "".join(s) for s in itertools.product("bdgkmnprst", "aiu", repeat=2)]
        for text in sys.argv[2], sys.argv[2] + "\\n" + " ".join(words):
            assert praat_capt.annotate(sys.argv[1], text=text, only="aspiration").stops
            print(open("/proc/self/status").read().split("VmRSS:")[1].split()[0])
    """
    command = [sys.executable, "-c", script, speech.save(tmp_path), speech.text]
    before, after = map(int, subprocess.check_output(command).split())
    assert after - before < 70_000  # kB, for 900 words
