import shutil
from dataclasses import replace

from recipes.corpora.manifest import read_manifest, write_manifest


def test_prosody(benchmark_prints, prepared, tmp_path):
    natives = read_manifest(prepared, "librispeech")
    accents = ("american", "other-native", "foreign", "south-asian")
    voices = [replace(x, accent=accent) for x, accent in zip(natives, accents, strict=True)]
    write_manifest(natives[:2], tmp_path / "natives.jsonl")
    write_manifest(voices, tmp_path / "common-voice.jsonl")
    shutil.copy(prepared / "speechocean762.jsonl", tmp_path)
    printed = benchmark_prints("prosody", tmp_path, "--changed=2")
    assert printed.figure("LibriSpeech: stress heard") > 70
    assert printed.figure("Natives made monotone: prosody") < -0.5
    assert printed.figure("Played backwards, no text: no score, or under 3") > 70
