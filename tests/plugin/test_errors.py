"""What Praat's dialog says. Every run also checks that no temporary file is left."""

import pytest

ANNOTATE = '@pair: "speech"\n@annotate'


@pytest.fixture(autouse=True)
def _recording(praat, speech):
    speech.save(praat.folder)


def test_python_has_moved(praat):
    (praat.plugin / "python.txt").write_text("/no such/python", "utf-8")
    message = praat.error(ANNOTATE)
    assert "(/no such/python) was moved or removed" in message
    assert "praat-capt plugin install" in message


def test_python_is_noisy_and_then_dies(praat, tmp_path, monkeypatch):
    (tmp_path / "parselmouth.py").write_text("import os\nos.write(2, bytes(10**6))\nos._exit(139)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "stopped in the middle" in praat.error(ANNOTATE)


def test_a_library_is_damaged(praat, tmp_path, monkeypatch):
    (tmp_path / "parselmouth.py").write_text("raise ImportError('no numpy')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "(no numpy). Install praat-capt again" in praat.error(ANNOTATE)


def test_scripts_from_before_an_upgrade(praat):
    (praat.plugin / "scripts.txt").write_text("0", "utf-8")
    bridge = praat.plugin / "procedures" / "bridge.praat"
    bridge.write_text(bridge.read_text("utf-8").replace('""module""', '""other""'), "utf-8")
    assert "another version" in praat.error(ANNOTATE)


def test_one_bad_pair_is_named_as_objects_and_the_other_is_done(praat):
    script = """
        @pair: "speech"
        Create Sound from formula: "short", 1, 0, 1, 16000, ~ 0
        selectObject: grid
        Copy: "short"
        select all
    """
    call = 'runScript: plugin$ + "annotate.praat", 1, 0, 0, "en", 0, "", "", ""\n'
    assert praat.error(script + call).startswith("TextGrid short does not fit Sound short")
    praat.run(f"{script}nocheck {call}@listObjects")
    assert praat.lines("objects.txt")[4:] == ["TextGrid speech_capt", "Table speech_review"]


def test_options_are_named_as_fields(praat):
    message = praat.error("""
        sound = Read from file: "speech.wav"
        To TextGrid: "Mary", ""
        Set interval text: 1, 1, "dzisiaj bardzo zimno"
        plusObject: sound
        @annotate
    """)
    assert message.startswith("TextGrid speech has no phone tier")
    assert "Phone tier or Word tier field" in message
    assert "--" not in message


def test_an_editor_command_outside_an_editor(praat):
    assert "works in a TextGrid editor" in praat.error('runScript: plugin$ + "measurements.praat"')


def test_a_languages_name_is_refused_as_by_the_command(praat):
    call = 'runScript: plugin$ + "annotate.praat", 1, 1, 1, "English", 0, "", "", ""'
    message = praat.error(f'@pair: "speech"\n{call}')
    assert message.startswith('The form\'s Language field: "English" is no code')
