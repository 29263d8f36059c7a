import pickle
import struct
import tracemalloc
import unicodedata

import av
import numpy as np
import parselmouth
import pytest
import soxr

from praat_capt import recording as recording_module
from praat_capt.audio import open_audio, opening, praat_can_read, speaker_channels, write_wav
from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.recording import Recording


def noise(seconds=2.0, rate=44100, channels=1, start=0.0):
    values = np.random.default_rng(0).uniform(-0.3, 0.3, (channels, round(seconds * rate)))
    return parselmouth.Sound(values, rate, start)


def saved(sound, path, file_format="WAV"):
    sound.save(str(path), file_format)
    return path


def encoded(sound, path, codec, **options):
    rate = round(sound.sampling_frequency)
    frame = av.AudioFrame.from_ndarray(sound.values.astype(np.float32), "fltp", "mono")
    frame.sample_rate, frame.pts = rate, 0
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate, layout="mono")
        container.mux(stream.encode(frame) + stream.encode(None))
    return path


@pytest.fixture
def in_pieces(monkeypatch):
    """Treat every file as a long one."""
    monkeypatch.setattr(opening, "_MAX_LOADED_VALUES", 0)
    monkeypatch.setattr(recording_module, "_BLOCK_S", 1)
    monkeypatch.setattr(recording_module, "_READ_S", 0.3)


@pytest.mark.parametrize("file_format", ["WAV", "WAV_24", "WAV_32", "AIFF", "NIST", "FLAC"])
def test_pieces_are_the_samples_of_the_whole_file(tmp_path, in_pieces, file_format):
    path = saved(noise(channels=2), tmp_path / "a.snd", file_format)
    whole, audio = parselmouth.Sound(str(path)).values, open_audio(path)
    for first, stop in [(0, 1), (0, 9), (1, 100), (44000, 50001), (88000, 88200)]:
        assert np.array_equal(audio.read(first, stop), whole[:, first:stop])


@pytest.mark.parametrize("seconds", [0.001, 2, 70])
def test_a_flac_file_is_read_as_praat_reads_it(tmp_path, seconds):
    path = saved(noise(seconds, 16000), tmp_path / "a.flac", "FLAC")
    whole, audio = parselmouth.Sound(str(path)), open_audio(path)
    assert (audio.origin, audio.end) == pytest.approx((0, whole.xmax), abs=1e-12)
    assert np.array_equal(audio.read(0, audio.length), whole.values)


@pytest.mark.parametrize(("seconds", "stated"), [(2, 100), (2, 4096), (2, 31999), (70, 2**20 + 9)])
def test_a_flac_header_that_understates_the_length_is_refused(tmp_path, seconds, stated):
    path = saved(noise(seconds, 16000), tmp_path / "a.flac", "FLAC")
    data = bytearray(path.read_bytes())
    struct.pack_into(">I", data, 22, stated)
    path.write_bytes(data)
    with pytest.raises(CaptError, match="header does not match"):
        Recording.open(path)


def test_a_flac_file_with_a_damaged_frame_is_refused(tmp_path):
    path = saved(noise(), tmp_path / "a.flac", "FLAC")
    data = path.read_bytes()
    path.write_bytes(data[:60000] + bytes(100) + data[60100:])
    with pytest.raises(CaptError, match="damaged"):
        Recording.open(path)


@pytest.mark.parametrize(("name", "codec"), [("a.mp3", "libmp3lame"), ("a.m4a", "aac")])
def test_a_file_is_decoded_once_until_it_changes(tmp_path, in_pieces, name, codec):
    path = encoded(noise(2), tmp_path / name, codec)
    recording = Recording.open(path)
    assert recording.released().audio is recording.audio
    assert pickle.loads(pickle.dumps(recording)).audio is recording.audio
    assert Recording.open(encoded(noise(3), path, codec)).end > 2.9


@pytest.mark.parametrize(("rate", "header"), [(44100, "1"), (16000, "1"), (48000, "0")])
def test_a_long_mp3_is_on_praats_axis(tmp_path, in_pieces, rate, header):
    sound = noise(3, rate)
    sound.values[:, :rate] = 0
    path = encoded(sound, tmp_path / "a.mp3", "libmp3lame", write_xing=header)
    whole, recording = parselmouth.Sound(str(path)), Recording.open(path)
    assert recording.end == pytest.approx(whole.xmax)
    expected = whole.extract_part(2, 2.5).values
    assert np.abs(recording.excerpt(2, 2.5).values - expected).max() < 1e-4


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 22050, 44100, 48000, 96000])
def test_blocks_join_without_a_seam(in_pieces, rate):
    sound = noise(3.2, rate)
    recording = Recording.open(sound)
    whole = recording.samples(0, 3.2)
    assert whole.dtype == np.float32
    assert np.abs(whole - soxr.resample(sound.values[0], rate, 16000))[200:-200].max() < 1e-4
    assert np.array_equal(Recording.open(sound).samples(1.9, 2.1), whole[30400:33600])


def test_a_sound_keeps_its_axis_and_is_padded_with_zeros():
    sound = noise(1, 16000, start=10)
    recording = pickle.loads(pickle.dumps(Recording.open(sound)))
    assert (recording.start, recording.end) == (10, 11)
    assert np.allclose(recording.samples(9.5, 11.5), np.pad(sound.values[0], 8000))
    assert not recording.samples(20, 21).any()
    for span in [(10.1234, 10.3), (9.9, 10.1), (10.9, 11.2)]:
        ours, praats = recording.excerpt(*span), sound.extract_part(*span, preserve_times=True)
        assert (ours.xmin, ours.xmax, ours.x1) == pytest.approx((*span, praats.x1), abs=1e-9)
        assert np.array_equal(ours.values, praats.values)


def test_changing_what_is_returned_changes_neither_sound_nor_recording():
    sound = noise(1, 16000)
    recording = Recording.open(sound)
    recording.samples(0, 1)[:] = 0
    recording.excerpt(0, 1).values[:] = 0
    assert np.array_equal(sound.values, noise(1, 16000).values)
    assert np.allclose(recording.samples(0, 1), sound.values[0])


def test_praats_own_file_keeps_a_start_time(tmp_path):
    noise(start=5).save_as_binary_file(str(tmp_path / "a.Sound"))
    assert Recording.open(tmp_path / "a.Sound").start == 5


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_pickle_holds_only_the_path(tmp_path, form):
    path = saved(noise(), tmp_path / "a.wav")  # on Windows, Praat would compose the name
    path = path.rename(tmp_path / unicodedata.normalize(form, "é 語.wav"))
    recording = Recording.open(path)
    before = recording.samples(0, 2)
    assert len(pickle.dumps(recording)) < 1000
    assert np.array_equal(recording.released().samples(0, 2), before)


def test_memory_does_not_grow_with_length(tmp_path, in_pieces):
    peaks = []
    for seconds in (6, 60):
        recording = Recording.open(saved(noise(seconds, 22050, 2), tmp_path / f"{seconds}.wav"))
        tracemalloc.start()
        assert all(recording.samples(n, n + 1).any() for n in range(seconds))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_m4a_is_decoded_in_time_and_saved_as_it_is_measured(tmp_path, speech):
    path = encoded(speech.sound, tmp_path / "a.m4a", "aac")
    recording = Recording.open(path)
    assert np.corrcoef(recording.samples(0, 5), speech.sound.values[0, :80000])[0, 1] > 0.95
    with (tmp_path / "a.wav").open("wb") as file:
        write_wav(recording.audio, file)
    assert [praat_can_read(p, open_audio(p)) for p in (path, tmp_path / "a.wav")] == [False, True]
    assert np.array_equal(Recording.open(tmp_path / "a.wav").samples(0, 5), recording.samples(0, 5))


def test_rf64_is_read(tmp_path):
    path = encoded(noise(), tmp_path / "a.wav", "pcm_s16le", rf64="always")
    assert np.allclose(Recording.open(path).excerpt(0, 2).values, noise().values, atol=1e-4)


@pytest.mark.parametrize(
    "make",
    [
        lambda folder: saved(noise(), folder / "a.wav"),
        lambda folder: saved(noise(), folder / "a.flac", "FLAC"),
        lambda folder: saved(noise(), folder / "a.aiff", "AIFF"),
        lambda folder: encoded(noise(), folder / "a.mp3", "libmp3lame"),
        lambda folder: encoded(noise(), folder / "a.m4a", "aac"),
        lambda folder: encoded(noise(), folder / "a.m4a", "aac", movflags="faststart"),
    ],
)
def test_a_truncated_file_is_refused(tmp_path, make):
    path = make(tmp_path)
    data = path.read_bytes()
    for size in (len(data) // 2, 30, 3):
        path.write_bytes(data[:size])
        with pytest.raises(CaptError, match=rf"{path.name} is .*(truncated|empty)"):
            Recording.open(path)


@pytest.mark.parametrize(
    ("offset", "value", "cause"), [(40, 200_000_000, "truncated"), (24, 1, "limit is 24")]
)
def test_a_lying_header_is_refused(tmp_path, offset, value, cause):
    path = saved(noise(), tmp_path / "a.wav")
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, offset, value)
    path.write_bytes(data)
    with pytest.raises(CaptError, match=cause):
        Recording.open(path)


def test_other_bad_files_name_their_cause(tmp_path):
    path = tmp_path / "a.wav"
    with pytest.raises(CaptError, match="does not exist"):
        Recording.open(path)
    path.touch()
    with pytest.raises(CaptError, match="is empty"):
        Recording.open(path)
    path.write_text("<html>Not found</html>")
    with pytest.raises(CaptError, match="not a sound file"):
        Recording.open(path)
    with pytest.raises(CaptError, match="no channel 2"):
        Recording.open(noise(), channel=2)
    with pytest.raises(CaptError, match="not numbers"):
        Recording.open(parselmouth.Sound([0, np.nan, 0], 16000)).samples(0, 1)


@pytest.mark.parametrize("gains", [(1, 1), (1, -1), (1, 0), (0, 1), (1, 1, -1, 0)])
def test_mixing_down_keeps_the_voice(speech, gains):
    stereo = parselmouth.Sound(np.outer(gains, speech.sound.values[0]), 16000)
    assert np.allclose(Recording.open(stereo).samples(0, 5), speech.sound.values[0, :80000])


def dialogue(ana_gains, ben_gains):
    voice = noise(2, 16000).values[0]
    return parselmouth.Sound(np.hstack([np.outer(g, voice) for g in (ana_gains, ben_gains)]), 16000)


@pytest.mark.parametrize(
    ("ana", "ben", "expected"),
    [
        ((1, 0), (0, 1), {"Ana": 1, "Ben": 2}),
        ((0.3, 1), (0.1, 0.03), {"Ana": 2, "Ben": 1}),
        ((1, 0.02), (0.3, 0.1), {"Ana": 1, "Ben": 2}),  # Ben's microphone is turned down
        ((1, 1), (0.5, 0.5), {}),
        ((1, 0), (0.1, 0), {"Ana": 1}),  # the dead channel is nobody's
        ((1, 0.9), (0.9, 1), {}),
    ],
)
def test_speakers_are_found_on_their_channels(ana, ben, expected):
    speech = {"Ana": [Interval(0, 2)], "Ben": [Interval(2, 3), Interval(3, 4)]}
    found = speaker_channels(open_audio(dialogue(ana, ben)), speech)
    assert found == expected


def test_a_channel_is_read_alone():
    recording = Recording.open(dialogue((1, 0), (0, 1)), channel=2)
    assert not recording.samples(0, 2).any()
    assert recording.on_channel(1).samples(0, 2).any()


def test_a_tag_that_is_not_utf_8_does_no_harm(tmp_path):
    path = tmp_path / "tagged.flac"
    with av.open(str(path), "w") as container:
        container.metadata["title"] = "cafX"
        stream = container.add_stream("flac", 16000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.full((1, 16000), 900, np.int16), "s16", "mono")
        frame.sample_rate = 16000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    path.write_bytes(path.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert Recording.open(path).samples(0.4, 0.5) == pytest.approx(900 / 32768)
