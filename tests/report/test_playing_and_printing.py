"""In Chromium and in Firefox. Playwright cannot drive Debian's Firefox, so that gets plain BiDi."""

import base64
import functools
import http.server
import io
import json
import re
import shutil
import subprocess
import threading

import pytest

from praat_capt.report import write_report

PATIENCE_S = 180

# A machine without a sound card may never reach a sound's end, so embedded ones end at once.
LISTEN = """new Promise((done, fail) => {
  const played = [];
  const note = (stretch) => played.push(stretch) === COUNT && done(JSON.stringify(played));
  AudioBufferSourceNode.prototype.start = function (when, offset, duration) {
    const rate = this.buffer.sampleRate;
    const part = this.buffer.getChannelData(0).slice(offset * rate, (offset + duration) * rate);
    const loud = [...part].flatMap((value, n) => (Math.abs(value) > 0.4 ? [n / rate] : []));
    note({ duration, first: loud[0], last: loud.at(-1) });
    setTimeout(() => this.onended());
  };
  const pause = Audio.prototype.pause;
  Audio.prototype.pause = function () {
    note({ start: this.played.start(this.played.length - 1), end: this.currentTime });
    pause.call(this);
  };
  const message = document.getElementById("message");
  new MutationObserver(() => message.hidden || fail(message.textContent))
    .observe(message, { attributes: true });
  document.querySelector(".passage .word").click();
})"""
PRINT = """new Promise((done) => {
  window.print = () => done("");
  document.querySelector("#speaker-2 .print").click();
})"""


class Chromium:
    def __init__(self, page):
        self.goto, self.evaluate, self.pdf = page.goto, page.evaluate, page.pdf


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(PATIENCE_S))
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, script):
        how = {"target": {"context": self.tab}, "awaitPromise": True, "userActivation": True}
        answer = self.call("script.evaluate", expression=script, **how)
        assert answer["type"] == "success", answer
        return answer["result"]["value"]

    def pdf(self):
        return base64.b64decode(self.call("browsingContext.print", context=self.tab)["data"])


@pytest.fixture(scope="module")
def chromium(browser):
    page = browser.new_page()
    page.set_default_timeout(1000 * PATIENCE_S)
    return Chromium(page)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not shutil.which("firefox-esr"):
        pytest.skip("needs firefox-esr")
    client = pytest.importorskip("websockets.sync.client")
    profile = tmp_path_factory.mktemp("firefox")
    offline = {"network.dns.disabled": True, "network.proxy.type": 0}
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in offline.items())
    )
    command = ["firefox-esr", "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for x in process.stderr if (found := re.search(r"ws://\S+", x)))
            threading.Thread(target=process.stderr.read, daemon=True).start()
            how = {"proxy": None, "max_size": None, "ping_interval": None}
            with client.connect(f"{address}/session", open_timeout=PATIENCE_S, **how) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def server(tmp_path):
    """Python's own, which knows no range requests."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def listen(tab, url, count=1):
    tab.goto(url)
    return json.loads(tab.evaluate(LISTEN.replace("COUNT", str(count))))


def test_an_embedded_word_is_played_exactly_and_then_the_models(results, tab):
    results.speaker("ana")
    results.add("words", word="Beep!", score=9.0)
    results.speaker("teacher", group="Model")
    results.add("words", word="beep", start=0.9, end=1.3)
    report = write_report(results.save())
    next(results.folder.parent.glob("*.wav")).unlink()
    own, model = listen(tab, report.as_uri(), 2)
    assert own == pytest.approx({"duration": 0.24, "first": 0.02, "last": 0.22}, abs=0.003)
    assert model == pytest.approx({"duration": 0.44, "first": 0.12, "last": 0.32}, abs=0.003)


@pytest.mark.parametrize("page", ["file", "own file", "served"])
def test_a_linked_word_is_played_from_its_start_and_stopped(results, tab, server, page):
    results.speaker("ana")
    results.add("words", word="beep", score=9.0)
    report = write_report(results.save(), audio="link", each_speaker=True)
    urls = {
        "file": report.as_uri(),
        "own file": (results.folder / "reports" / "ana.html").as_uri(),
        "served": f"{server}/results/report.html",
    }
    (played,) = listen(tab, urls[page])
    assert played["start"] == pytest.approx(0.98, abs=0.01)
    assert played["end"] >= 1.22


def test_one_speaker_prints_alone_and_named_on_every_page(results, tab):
    pypdf = pytest.importorskip("pypdf")
    for name in ("Ana", "Ben"):
        results.speaker(name, total=5.0)
    for number in range(45):
        results.recording(f"take{number}", "Ben")
        results.say("cat", "K AE>IY T", score=5.0)
    results.add("vowels", target="IY", stress=1, f1_50=321, f2_50=2345)

    def pages():
        return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(tab.pdf())).pages]

    tab.goto(write_report(results.save(), audio="link").as_uri())
    assert [("Ana" in page, "Ben" in page) for page in pages()[:3]] == [(1, 1), (1, 0), (0, 1)]
    tab.evaluate(PRINT)
    own = pages()
    assert len(own) > 1
    assert all("Ben" in page for page in own)
    whole = " ".join("".join(own).split())
    assert [part for part in ("take44", "2345", "ask your teacher") if part not in whole] == []
    assert not re.search("Ana|grade", whole)
