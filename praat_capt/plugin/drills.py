"""Practice with a list of sentences and minimal pairs: its prompts, each attempt, and the tally."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from praat_capt.errors import CaptError
from praat_capt.files import read_text
from praat_capt.intervals import Interval, inside
from praat_capt.phones.dictionary import look_up
from praat_capt.phones.english import ALIKE_PHONES, unstressed
from praat_capt.pipeline import SpeakerResult
from praat_capt.plugin import jobs
from praat_capt.plugin.advice import work_on
from praat_capt.plugin.descriptions import paragraph
from praat_capt.plugin.exchange import Reply, Request
from praat_capt.report.practice import SaidWord, most_worth_practising, said_words
from praat_capt.tasks.feedback.suspects import ADDITION, Sound, suspects_in
from praat_capt.tasks.feedback.tips import Tips, quoted, symbol
from praat_capt.transcripts import Transcript

_MOST_ITEMS = 200
_PAIR = re.compile(r"([\w'’]+) *(?:[/,;\t–]| - ) *([\w'’]+)")

_Tally = dict[tuple[str, ...], list[tuple[SaidWord, bool]]]
"""Each contrast's words, and whether they were right."""


def practise_list(request: Request, reply: Reply) -> None:
    if not (path := request.file("list")):
        raise CaptError(
            "Choose a text file with a sentence, or a pair like ship/sheep, on each line."
        )
    lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    if not 0 < len(lines) <= _MOST_ITEMS:
        raise CaptError(f"{path} has {len(lines)} lines. Give a list of 1 to {_MOST_ITEMS}.")
    prompts = (", ".join(pair.groups()) if (pair := _PAIR.fullmatch(x)) else x for x in lines)
    reply.add_table("practice_list", ["prompt"], ([prompt] for prompt in prompts))
    reply.select()


def judge(request: Request, reply: Reply) -> None:
    """Each sound is an attempt at the field that has its id for a name.

    An attempt that cannot be followed is no error, which would end the practice.
    """
    tips, tally, words, sentences = Tips.of(request.plugin), _Tally(), [], []
    for sound in request.objects:
        prompt, pair = request.text(str(sound.id)), jobs.opened(sound)
        pair = replace(pair, labelled=replace(pair.labelled, transcript=Transcript(prompt)))
        if not (done := jobs.run([pair], Reply(reply.request_path))):
            reply.inform(f"“{prompt}” was not heard, and does not count. Try it again.")
        for speaker in (speaker for _, result in done for speaker in result.speakers):
            said = said_words(speaker)
            words += said
            if contrast := _contrast(prompt):
                verdicts = tally.setdefault(tuple(sorted(contrast, reverse=True)), [])
                verdicts += _verdicts(contrast, said, speaker)
            else:
                sentences += said
    if not words:
        return
    shares = list(_shares(_of_sentences(sentences, tips) | tally, tips))
    unread = ", ".join(word.row.word for word in words if word.row.start is None)
    advice = work_on(words, tips)
    reply.inform(request.text("heading"))
    reply.inform(paragraph("Share right", *shares) if shares else "")
    reply.inform(unread and f"Not heard: {unread}")
    if advice or not shares:
        reply.inform(paragraph("Work on", *advice) if advice else "No word needs work.")


def _contrast(prompt: str) -> tuple[str, str] | None:
    """The one sound in which a minimal pair's words differ. One of them may lack it."""
    if not (pair := _PAIR.fullmatch(prompt)):
        return None
    ways = ([list(map(unstressed, way)) for way in look_up(word)] for word in pair.groups())
    contrasts = [
        ("".join(one[at : at + n]), "".join(other[at : at + m]))
        for one, other in itertools.product(*ways)
        for at in range(max(len(one), len(other)))
        for n, m in ((1, 1), (1, 0), (0, 1))
        if one != other and one[:at] + one[at + n :] == other[:at] + other[at + m :]
    ]
    # Beside "leave", "live" is the verb.
    alike = (found for found in contrasts if any(set(found) <= set(g) for g in ALIKE_PHONES))
    return next(itertools.chain(alike, contrasts), None)


def _verdicts(
    contrast: tuple[str, str], words: Sequence[SaidWord], speaker: SpeakerResult
) -> Iterator[tuple[SaidWord, bool]]:
    """Stricter than the feedback: a sound that was heard as another is wrong, sure or not."""
    for word, target, other in zip(words, contrast, contrast[::-1], strict=False):
        if word.row.start is not None and target:
            span = Interval(word.row.start, word.row.end)
            sounds: list[Sound] = [*inside(speaker.vowels, span), *inside(speaker.consonants, span)]
            sounds = [sound for sound in sounds if sound.target == target]
            is_confused = any(sound.heard == other for sound in sounds) or any(
                suspect.outcome != ADDITION for suspect in suspects_in(sounds)
            )
            is_faulty = any(f.target == target or f.kind == "unclear" for f in word.faults)
            yield word, not (is_confused or is_faulty)


def _of_sentences(words: Sequence[SaidWord], tips: Tips) -> _Tally:
    """A sentence has no contrast of its own, so these are the ones that were confused."""
    tally: _Tally = defaultdict(list)
    for advice in most_worth_practising(words, tips, len(words)):
        if advice.fault.kind in ("replaced", "omitted"):
            contrast = tuple(sorted((advice.fault.target, advice.fault.heard), reverse=True))
            chances = (word for word in words if word.could_have(advice.fault))
            tally[contrast] += ((word, advice.fault not in word.faults) for word in chances)
    return tally


def _shares(tally: _Tally, tips: Tips) -> Iterator[str]:
    for (one, other), verdicts in tally.items():
        if verdicts:
            names = (f"{tips.name(p)} {symbol(p)}" if p else "no sound" for p in (one, other))
            wrong = [word.row.word for word, is_right in verdicts if not is_right]
            right, tried = len(verdicts) - len(wrong), len(verdicts)
            yield f"{quoted(' or '.join(names))}: {right} of {tried} ({right / tried:.0%})"
            if wrong:
                yield f"    Not yet: {', '.join(dict.fromkeys(wrong))}"
