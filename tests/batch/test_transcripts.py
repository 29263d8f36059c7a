import numpy as np
import parselmouth
import pytest

import praat_capt
from praat_capt.errors import UsageError
from praat_capt.transcripts import Cue, Transcript, whisper

SAID = "Keep the black cat in a big tub"
WORDS = SAID.split()


def subtitle(study, text=SAID):
    """Its times cut into the first word and the last."""
    (study.corpus / "a.srt").write_text(f"1\n00:00:00,400 --> 00:00:01,900\n{text}\n")


def test_each_speaker_of_a_timed_transcript_gets_their_tiers(study, synthesise):
    one, two = synthesise(SAID).sound, synthesise("She took two good books", "Female1").sound
    study.corpus.mkdir()
    both = parselmouth.Sound(np.hstack([one.values, two.values]), 16000)
    both.save(str(study.corpus / "a.wav"), "WAV")
    (study.corpus / "a.txt").write_text(
        f"A\tAna\t0\t{one.xmax}\t{SAID} {{LG}}\n"
        f"B\tBen\t{one.xmax}\t{both.xmax}\tShe took ((two)) good books\n"
    )
    study.run()
    assert study.column("words", "speaker") == ["a:Ana"] * 8 + ["a:Ben"] * 5
    assert study.column("recordings", "completeness") == ["10.0", "10.0"]
    names = study.names()
    study.edit("Ben - capt-vowel", 0, label="UW1")
    study.run()
    assert study.column("vowels", "edited").count("TRUE") == 1
    assert study.names() == names


@pytest.mark.parametrize("options", [(), ("--in-place",)])
def test_subtitles_are_rough_and_follow_their_file_until_they_are_edited(study, options):
    sound = study.add(companion=None)
    path = sound.with_suffix(".TextGrid") if options else None
    subtitle(study)
    study.run(*options)
    assert study.column("words", "word") == WORDS
    assert study.column("recordings", "tiers_read") == ['"transcript" holds text to align']
    study.edit("capt-vowel", 0, path, label="UW1")
    subtitle(study, SAID.replace("cat", "cap"))
    study.run(*options)
    assert study.column("words", "word")[3] == "cap"
    study.edit("transcript", 0, path, label=SAID.replace("cat", "Kat"))
    subtitle(study)
    study.run(*options)
    assert study.column("words", "word")[3] == "Kat"
    assert study.column("vowels", "edited")[0] == "TRUE"
    assert "the transcript has changed" in study.column("problems", "reason")[0]


def test_text_file_takes_any_format(study):
    sound = study.add(companion=None)
    subtitle(study)
    result = praat_capt.annotate(sound, text_file=study.corpus / "a.srt")
    assert [word.word for word in result.words] == WORDS


@pytest.fixture
def heard(monkeypatch):
    """In place of Whisper, which mishears a word and makes up another. It counts the calls."""
    calls = []

    def transcribe(whole, model, _language):
        calls.append(model)
        cue = Cue(0, whole.end, "Keep the black cap in a big tub. Thanks for watching")
        return Transcript(cue.label, (cue,), is_rough=True, model=model)

    monkeypatch.setattr(whisper, "check", lambda *_: None)
    monkeypatch.setattr(whisper, "transcribe", transcribe)
    return calls


@pytest.mark.parametrize(
    ("tier", "number", "label"), [("transcript", 0, SAID), ("words", 3, "cat")]
)
def test_recognised_words_are_marked_and_can_be_corrected(study, heard, tier, number, label):
    study.add(companion=None)
    study.run("--transcribe")
    assert study.column("recordings", "completeness") == ["10.0"]
    study.edit("capt-vowel", 0, label="UW1")
    study.run("--transcribe")
    study.edit(tier, number, label=label)
    for options in ["--transcribe"], []:
        study.run(*options)
        assert study.column("words", "word") == WORDS
        assert [phone.label for phone in study.tier("phones")][9:12] == ["K", "AE1", "T"]
        assert study.column("recordings", "alignment") == ["transcribed"]
    assert len(heard) == 1


def test_a_filler_that_whisper_leaves_out_is_found(study, heard):
    study.add(text="Um, " + SAID, companion=None)
    study.run("--transcribe")
    assert study.column("words", "word")[:2] == ["um", "Keep"]


def test_a_transcript_comes_before_whisper(study, heard):
    study.add(companion=".txt")
    study.run("--transcribe")
    assert (study.column("recordings", "alignment"), heard) == (["aligned"], [])


def test_whisper_finds_the_words_of_the_example(request, tmp_path):
    pytest.importorskip("faster_whisper")
    with pytest.raises(UsageError, match="cannot be loaded"):
        whisper.check(str(tmp_path), "en")
    try:
        whisper._fetched("openai/whisper-tiny")
    except Exception as error:
        pytest.skip(f"the model cannot be fetched: {error}")
    example = request.config.rootpath / "examples" / "day-out.flac"
    result = praat_capt.annotate(example, transcribe=True, whisper_model="openai/whisper-tiny")
    written = [w.strip(".,?!") for w in example.with_suffix(".txt").read_text().lower().split()]
    assert sum(word.word.lower() in written for word in result.words) > 0.8 * len(written)
