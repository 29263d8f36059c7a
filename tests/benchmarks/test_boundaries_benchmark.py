from dataclasses import replace

from praat_capt.phones import parse
from praat_capt.textgrid import Grid, write_grid


def test_boundaries(benchmark_prints, speech, tmp_path):
    timit = [replace(phone, label=phone.label.rstrip("012").lower()) for phone in speech.phones]
    ipa = [replace(p, label=parse(p.label, "arpabet").symbol.rstrip("012")) for p in speech.phones]
    grid = Grid(0, speech.sound.xmax)
    for corpus, tiers in ("vtr", (timit, speech.words)), ("vox", (speech.words, ipa)):
        for speaker in ("abc", "def"):
            sound = speech.save(tmp_path / corpus / speaker, companion=None)
            marked = grid.appended(*(grid.new_tier("", tier) for tier in tiers))
            write_grid(marked, sound.with_suffix(".TextGrid"))
    printed = benchmark_prints("boundaries", tmp_path / "vtr", tmp_path / "vox", "--kinds")
    assert printed.count("Already right, refined") == 2
    assert "after voiceless stop" in printed
    for part in printed.split("vowel edges")[1:]:
        assert ", 0 not found" in part.splitlines()[0]
