import av
import numpy as np


def test_an_mp3_with_an_aligners_grid_is_measured_at_its_lag(praat, speech):
    """Python gets the Sound that Praat decoded, and no file name."""
    speech.save(praat.folder)
    frame = av.AudioFrame.from_ndarray(speech.sound.values.astype(np.float32), "fltp", "mono")
    frame.sample_rate = 16000
    with av.open(str(praat.folder / "speech.mp3"), "w") as container:
        stream = container.add_stream("libmp3lame", 16000, layout="mono")
        container.mux(stream.encode(frame) + stream.encode(None))
    praat.run("""
        sound = nowarn Read from file: "speech.mp3"
        grid = Read from file: "speech.TextGrid"
        selectObject: sound, grid
        @annotate
        writeFile: "info.txt", info$ ()
    """)
    assert "66 ms later than the TextGrid" in " ".join(praat.lines("info.txt"))
