"""The commands that make a new TextGrid."""

from collections.abc import Sequence
from dataclasses import replace

from praat_capt.plugin import descriptions, jobs, pairing
from praat_capt.plugin.choices import Choices
from praat_capt.plugin.exchange import ENCODING, Reply, Request
from praat_capt.plugin.jobs import Done, Job
from praat_capt.plugin.review_table import add_review
from praat_capt.plugin.stretch import cut
from praat_capt.textgrid import grid_bytes


def annotate(request: Request, reply: Reply) -> None:
    choices = Choices.of(request)
    todo = [replace(Job.of(pair), choices=choices) for pair in pairing.pairs(request.objects)]
    if "start" in request.fields:
        start, end = float(request.text("start")), float(request.text("end"))
        _annotate_stretch(todo[0], start, end, reply)
    else:
        _deliver(jobs.run(_with_speakers(todo, request), reply), reply)


def annotate_sound(request: Request, reply: Reply) -> None:
    todo = _with_speakers(_saying(request, "what_was_said"), request)
    _deliver(jobs.run(todo, reply), reply)


def practise(request: Request, reply: Reply) -> None:
    for done in jobs.run(_saying(request, "sentence"), reply):
        _add_result(done, reply)
        reply.inform(descriptions.scores(done))


def _add_result(done: Done, reply: Reply) -> None:
    """The new TextGrid, selected together with its sound, and its review Table."""
    if sound_id := done.job.pair.sound.id:
        reply.select(sound_id)
    add_grid(done, reply)
    reply.select()
    add_review(done, reply)


def add_grid(done: Done, reply: Reply) -> None:
    path = reply.add_object(done.job.pair.name + pairing.SUFFIX)
    path.write_bytes(grid_bytes(done.result.grid).decode().encode(ENCODING))


def _saying(request: Request, field: str) -> list[Job]:
    text = request.text(field) or None
    todo = (Job.of(pair) for pair in pairing.lone_sounds(request.objects))
    return [replace(job, material=replace(job.material, transcript=text)) for job in todo]


def _with_speakers(todo: Sequence[Job], request: Request) -> list[Job]:
    speaker = todo[0].pair.sound.name if request.ticked("all_sounds_are_one_speaker") else ""
    return [replace(job, speaker=speaker) for job in todo]


def _annotate_stretch(job: Job, start: float, end: float, reply: Reply) -> None:
    name = f"{job.pair.name}_part"
    sound, material = cut(job.material, job.choices.settings, start, end, name)
    pair = pairing.Pair(replace(job.pair.sound, name=name, id=0))
    for done in jobs.run([Job(pair, material, job.choices)], reply):
        sound.save_as_binary_file(str(reply.add_object(name)))
        reply.select()
        _deliver([done], reply)


def _deliver(results: Sequence[Done], reply: Reply) -> None:
    for done in results:
        _add_result(done, reply)
        if notes := descriptions.omissions(done):
            reply.inform(notes)
