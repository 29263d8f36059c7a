import json

import docx
import pytest

from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.transcripts import Cue, Transcript, read_transcript
from praat_capt.transcripts.tiers import by_speaker

ALONE = {"": [Interval(0.5, 2.25, "Good day"), Interval(3, 4.5, "Yes")]}
TWO = {"Ana": [Interval(0.5, 2.25, "Good day")], "Ben": [Interval(3, 4.5, "Yes")]}
SRT = "1\n00:00:00,500 --> 00:00:02,250\n{}\n\n2\n00:00:03,000 --> 00:00:04,500\n{}\n"
VTT = "WEBVTT\n\na-1\n00:00.500 --> 00:02.250 align:start\n{}\n\nNOTE check\n\nb-2\n"
VTT += "00:03.000 --> 00:04.500\n{}\n"
SEGMENTS = [
    {"start": 0.5, "end": 2.25, "text": " Good day"},
    {"start": 3, "end": 4.5, "text": "Yes"},
]
CPP = [
    {"offsets": {"from": s["start"] * 1000, "to": s["end"] * 1000}, "text": s["text"]}
    for s in SEGMENTS
]


def eaf(*tiers, origin=0):
    """Each tier is its attributes and its annotations."""
    times = enumerate(time - origin for time in (500, 2250, 3000, 4500))
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{ms}"/>' for n, ms in times)
    body = "".join(f"<TIER {a}><ANNOTATION>{inner}</ANNOTATION></TIER>" for a, inner in tiers)
    header = f'<HEADER><MEDIA_DESCRIPTOR TIME_ORIGIN="{origin}"/></HEADER>'
    order = f"<TIME_ORDER>{slots}</TIME_ORDER>"
    return f"<ANNOTATION_DOCUMENT>{header}{order}{body}</ANNOTATION_DOCUMENT>"


def timed(slot, text):
    times = f'ANNOTATION_ID="a{slot}" TIME_SLOT_REF1="t{slot}" TIME_SLOT_REF2="t{slot + 1}"'
    value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
    return f"<ALIGNABLE_ANNOTATION {times}>{value}</ALIGNABLE_ANNOTATION>"


def under(slot, text):
    value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
    return (
        f'<REF_ANNOTATION ANNOTATION_ID="{text}" ANNOTATION_REF="a{slot}">{value}</REF_ANNOTATION>'
    )


FILES = {
    "audacity.txt": ("0.5\t2.25\tGood day\n\\\t100.0\t900.0\n3.0\t4.5\tYes\n", ALONE),
    "commas.txt": ("0,5\t2,25\tGood day\n3,0\t4,5\tYes\n", ALONE),
    "fave.txt": (
        "A\tAna\t0.5\t2.25\t+Good day\nB\tBen\t3\t4.5\tYes xxx\nC\tCy\t1\t2\t((coughs))",
        TWO,
    ),
    "titled.txt": (
        "Day 1\n\nid\tname\tfrom\tto\ttext\n1\tAna\t.5\t2.25\tGood day\n2\tBen\t3\t4.5\tYes",
        TWO,
    ),
    "sheet.txt": ('A,Ana,0.5,2.25,"Good day"\nB,Ben,3,4.5,Yes\n', TWO),
    "semicolons.txt": ("0,5;2,25;Good day\n3;4,5;Yes\n", ALONE),
    "tab.txt": ("0.5\t2.25\tGood\tday\n3.0\t4.5\tYes\n", ALONE),
    "after.txt": ("0.5\t2.25\tAna\tGood day\n3\t4.5\tBen\tYes\n", TWO),
    "export.txt": (
        "tx\tAna\t00:00:00.500\t0.5\t00:00:02.250\t2.25\t00:00:01.750\t1.75\tGood day\ta.eaf\n"
        "ft\tAna\t00:00:00.500\t0.5\t00:00:02.250\t2.25\t00:00:01.750\t1.75\tHola\ta.eaf\n"
        "Ben\t\t00:00:03.000\t3.0\t00:00:04.500\t4.5\t00:00:01.500\t1.5\tYes\ta.eaf\n",
        TWO,
    ),
    "export_ms.txt": ("Ana\t\t500\t2250\t1750\tGood day\nBen\t\t3000\t4500\t1500\tYes\n", TWO),
    "wide.txt": (
        "Begin Time - ss.msec\tEnd Time - ss.msec\tAna\tBen\tnotes\n"
        "0.5\t2.25\tGood day\t\tloud\n3.0\t4.5\t\tYes\t\n",
        TWO,
    ),
    "htk.lab": ("5000000 22500000 Good day -31.5\n30000000 45000000 Yes\n", ALONE),
    "samples.txt": ("8000 36000 Good day\n48000 72000 Yes\n", ALONE),
    "a.srt": (SRT.format("{\\an8}<i>Good</i>\nday", "<font color=red>Yes</font>"), ALONE),
    "named.srt": (SRT.format("[Ana]: Good day", "Ben: Yes"), TWO),
    "srt.txt": (SRT.format("Good day", "Yes"), ALONE),
    "a.vtt": (VTT.format("<v Ana>Good&nbsp;<00:01.000>day</v>", "<v.loud Ben>Yes"), TWO),
    "a.json": (json.dumps({"text": "Good day Yes", "segments": SEGMENTS}), ALONE),
    "cpp.json": (json.dumps({"transcription": CPP}), ALONE),
    "a.tsv": ("start\tend\ttext\n500\t2250\tGood day\n3000\t4500\tYes\n", ALONE),
    "a.eaf": (
        eaf(
            ('TIER_ID="Ana"', timed(0, "Good day")),
            ('TIER_ID="Spanish" PARENT_REF="Ana"', under(0, "Hola")),
            ('TIER_ID="B" PARTICIPANT="Ben"', timed(2, "Yes")),
            ('TIER_ID="Comments"', timed(0, "a door")),
            origin=200,
        ),
        TWO,
    ),
    "toolbox.eaf": (
        eaf(
            ('TIER_ID="ref@Ana"', timed(0, "story.001")),
            ('TIER_ID="ft@Ana" PARENT_REF="ref@Ana"', under(0, "Hola")),
            ('TIER_ID="tx@Ana" PARENT_REF="ref@Ana"', under(0, "Good day")),
            ('TIER_ID="Ben"', timed(2, "Yes")),
        ),
        TWO,
    ),
}


def read(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_transcript(tmp_path / name)


def laid_out(transcript):
    spoken = by_speaker(transcript, Interval(0, 5), 16000).items()
    return {
        who: [Interval(round(i.start, 6), round(i.end, 6), i.label) for i in own]
        for who, own in spoken
    }


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_times_and_speakers_are_read_and_markup_is_not(tmp_path, name, encoding, newline):
    text, expected = FILES[name]
    transcript = read(tmp_path, name, text.replace("\n", newline), encoding)
    assert laid_out(transcript) == expected
    assert transcript.text == "Good day\nYes"


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3 4\n5 6 7 8",
        "1 2 buckle my shoe",
        "1\t1\tcat\n1\t2\tdog",
        "10:05\n11:30",
        "Ana: Hi",
        "2,500,000 people",
        "1.5, 2.5, or more",
    ],
)
def test_numbers_and_names_that_are_to_be_read_stay_text(tmp_path, text):
    transcript = read(tmp_path, "a.txt", text)
    assert (transcript.text, transcript.cues) == (text, ())


def test_word_and_rtf(tmp_path):
    document = docx.Document()
    for line in "Ana 0:00", "Good day", "00:00:03 Ben", "Yes":
        document.add_paragraph(line)
    document.save(tmp_path / "a.docx")
    assert laid_out(read_transcript(tmp_path / "a.docx")) == {
        "Ana": [Interval(0, 3, "Good day")],
        "Ben": [Interval(3, 5, "Yes")],
    }
    rtf = r"{\rtf1\ansi{\fonttbl\f0 Helvetica;}\f0 Don\'92t {\b say} caf\u233?\par}"
    assert read(tmp_path, "a.rtf", rtf).text.strip() == "Don’t say café"


def test_no_word_is_lost_where_cues_overlap_or_have_no_length():
    cues = [Cue(0, 2, "a"), Cue(0.5, 1, "b"), Cue(1.9, 3, "c"), Cue(4, 4, "d")]
    assert laid_out(Transcript.of(cues)) == {
        "": [Interval(0, 2, "a b"), Interval(2, 3, "c"), Interval(4, 5, "d")]
    }


def test_other_data_is_no_transcript(tmp_path):
    assert read(tmp_path, "a.json", '{"age": 31}') is None
    assert read(tmp_path, "a.tsv", "start\tend\tf1\n0.1\t0.2\t500") is None


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.eaf", "<ANNOTATION_DOCUMENT>", "a.eaf is damaged"),
        ("a.txt", "n/a\t1\tone\n2.5\t3\ttwo", "a.txt, line 1 has no start"),
        ("a.docx", "words", "a.docx is damaged"),
        ("a.txt", "0.5\t1\tone\nlost words\n2.5\t3\ttwo", "a.txt, line 2 has no start"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, name, text, cause):
    with pytest.raises(CaptError, match=cause):
        read(tmp_path, name, text)


def test_a_row_whose_times_stray_from_their_columns_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("A\tAna\t0.1\t1.5\tone\nA\tAna\tLi\t1.5\t2.5\ttwo\n")
    with pytest.raises(CaptError, match="line 2 has its times in other columns"):
        read_transcript(tmp_path / "a.txt")
