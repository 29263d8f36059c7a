"""eSpeak's pronunciations, from the copy inside Praat.

Praat never frees about 180 kB of each synthesis, and outside English a few words make eSpeak hang
or crash. So but for the first few English words this file runs as a program of its own, which is
replaced before it grows large.
"""

import atexit
import faulthandler
import functools
import itertools
import json
import os
import subprocess
import sys
import threading

import parselmouth
from parselmouth.praat import call

_WORDS_HERE, _WORDS_PER_PROCESS = 100, 500
_PHONE_TIER = 4
_PATIENCE_S = 5

_asked = itertools.count(-_WORDS_HERE)
_children: dict[int, subprocess.Popen[str]] = {}
"""By their parent's process id, since a forked parent cannot share one."""
_lock = threading.Lock()


def in_ipa(word: str, language: str) -> str:
    """Its phones with spaces between, or nothing. `language` is as Praat's menu has it."""
    with _lock:
        if (number := next(_asked)) < 0 and language.startswith("English"):
            return _synthesised(word, language)
        if number % _WORDS_PER_PROCESS == 0:
            _end_child()
        if os.getpid() not in _children:
            command, pipe = [sys.executable, "-P", __file__, str(_PATIENCE_S)], subprocess.PIPE
            _children[os.getpid()] = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
            )
        child = _children[os.getpid()]
        assert child.stdin and child.stdout
        print(json.dumps([word, language]), file=child.stdin, flush=True)
        # An interrupted call leaves its answer behind.
        answers = map(json.loads, child.stdout)
        answer = next((ipa for asked, ipa in answers if asked == [word, language]), None)
        if answer is None:
            _end_child()
        return answer or ""


@atexit.register
def _end_child() -> None:
    if child := _children.pop(os.getpid(), None):
        child.kill()
        child.communicate()


@functools.cache
def _synthesizer(language: str) -> parselmouth.Data:
    synthesizer = call("Create SpeechSynthesizer", language, "Female1")
    call(synthesizer, "Speech output settings", 22050, 0.01, 1.0, 1.0, 175, "IPA")
    return synthesizer


def _synthesised(word: str, language: str) -> str:
    try:
        made = call(_synthesizer(language), "To Sound", word, "yes")
    except parselmouth.PraatError:
        return ""
    grid = next(item for item in made if isinstance(item, parselmouth.TextGrid))
    count = call(grid, "Get number of intervals", _PHONE_TIER)
    return " ".join(call(grid, "Get label of interval", _PHONE_TIER, n + 1) for n in range(count))


if __name__ == "__main__":
    for asked in map(json.loads, sys.stdin):
        faulthandler.dump_traceback_later(int(sys.argv[1]), exit=True)  # no Python runs in a hang
        print(json.dumps([asked, _synthesised(*asked)]), flush=True)
        faulthandler.cancel_dump_traceback_later()
