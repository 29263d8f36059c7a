import praat_capt
from praat_capt.disk_array import DiskArray
from praat_capt.inference import encoder
from praat_capt.recording import Recording


def test_frames_on_disk_change_no_result(speech, monkeypatch):
    in_memory = praat_capt.annotate(speech.sound, speech.textgrid)
    monkeypatch.setattr(encoder, "_MOST_IN_MEMORY", 0)
    assert isinstance(Recording.open(speech.sound).frames.score_embeddings, DiskArray)
    on_disk = praat_capt.annotate(speech.sound, speech.textgrid)
    for table in "vowels", "consonants", "phones", "words", "utterances":
        assert getattr(on_disk, table) == getattr(in_memory, table) != ()
