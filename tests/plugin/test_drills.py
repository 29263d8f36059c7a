import numpy as np
import pytest

from praat_capt.plugin import drills
from praat_capt.plugin.exchange import PraatObject, Reply, Request


@pytest.mark.parametrize(
    ("prompt", "contrast"),
    [
        ("ship, sheep", ("IH", "IY")),
        ("Road, row", ("D", "")),
        ("eat, heat", ("", "HH")),
        ("leave, live", ("IY", "IH")),
        ("yes, please", None),
        ("see, sea", None),
        ("The ship, the sheep", None),
    ],
)
def test_a_pairs_contrast_is_its_one_different_sound(prompt, contrast):
    assert drills._contrast(prompt) == contrast


def test_the_tally_counts_each_word_of_each_contrast(synthesise, tmp_path):
    attempts = {"bead, bad": "bead, bad", "seat, sat": "seat, seat", "lie, rye": "lie, rye"}
    sounds = [
        PraatObject("Sound", n, "a", str(synthesise(said).save(tmp_path, str(n), None)))
        for n, said in enumerate(attempts.values(), 1)
    ]
    (tmp_path / "tips.csv").write_text("about,tip\nAE,Open wide!\n")
    fields = {str(n): prompt for n, prompt in enumerate(attempts, 1)}
    reply = Reply(tmp_path / "1.request")
    drills.judge(Request("judge", fields, tuple(sounds), tmp_path), reply)
    reply.send()
    info = (tmp_path / "1.status").read_text("utf-16").replace('""', '"')
    assert '"see" /i/ or the "a" of "cat" /æ/: 3 of 4 (75%)\n        Not yet: sat' in info
    assert "/l/: 2 of 2 (100%)" in info
    assert 'The "a" of "cat" sounded like the "ee" of "see", in 1 of 2 words. /æ/ → /i/' in info
    assert "s[a]t\n        Open wide!" in info


@pytest.fixture
def listed(praat, synthesise):
    """A list of two, and a microphone that always says the first."""
    said = synthesise("bead, bad").sound.resample(48000).values[0]
    microphone = praat.plugin.parent / "microphone.raw"
    microphone.write_bytes((np.pad(said, (9600, 400_000)) * 30000).astype("<i2").tobytes())
    (praat.home / ".asoundrc").write_text(
        f'pcm.!default {{ type file; slave.pcm "null"; file "/dev/null"; infile "{microphone}" }}'
    )
    path = praat.plugin.parent / "list.txt"
    path.write_text("bead/bad\n\nbead – bad\n", "utf-8")
    return path


def test_a_list_is_gone_through_and_ends_with_the_shares(praat, listed):
    info = praat.run(f"""
        runScript: plugin$ + "practise_list.praat", "{listed}", 2, "no"
        @listObjects
    """)
    assert "4 of 4 (100%)" in info.partition("The whole list")[2]
    assert praat.lines("objects.txt") == ["Sound practice_1", "Sound practice_2"]


def test_a_list_has_to_be_chosen(praat):
    assert "Choose a text file" in praat.error(
        'runScript: plugin$ + "practise_list.praat", "", 2, 0'
    )
