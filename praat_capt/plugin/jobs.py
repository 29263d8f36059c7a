"""Running the pipeline on Praat's objects."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from praat_capt.corrections.baseline import Baseline
from praat_capt.errors import CaptError
from praat_capt.pipeline import LabelledSound, annotate, check
from praat_capt.pipeline.result import Result
from praat_capt.plugin import state
from praat_capt.plugin.ahead import encoding_ahead
from praat_capt.plugin.choices import Choices
from praat_capt.plugin.exchange import Reply
from praat_capt.plugin.pairing import Pair
from praat_capt.recording import Recording
from praat_capt.speakers import Speaker, SpeakerMap
from praat_capt.textgrid import read_grid


@dataclass(frozen=True)
class Job:
    pair: Pair
    material: LabelledSound
    choices: Choices = field(default_factory=Choices)
    speaker: str = ""
    """Shared by the recordings that are one speaker's. Empty: this one is its own."""

    @classmethod
    def of(cls, pair: Pair) -> "Job":
        """An earlier result comes with the choices, text and baseline that it was made with."""
        grid = read_grid(pair.grid.path) if pair.grid else None
        material = LabelledSound(Recording.open(pair.sound.path), grid)
        if not pair.review:
            return cls(pair, material)
        try:
            stored = state.read(pair.review.path)
            baseline = Baseline.from_json(stored["baseline"])
            material = replace(material, transcript=stored["text"], baseline=baseline)
            choices = Choices(**{**stored["choices"], "tasks": tuple(stored["choices"]["tasks"])})
            return cls(pair, material, choices, stored["speaker"])
        except (ValueError, KeyError, TypeError):
            raise CaptError(
                f"Table {pair.review.name} was changed, and no longer describes {pair.grid}. "
                "Remove the Table: your capt- tiers are then kept as they are."
            ) from None


@dataclass(frozen=True)
class Done:
    job: Job
    result: Result

    @property
    def stored(self) -> dict[str, Any]:
        """What `Job.of` needs in order to tell later corrections from these predictions."""
        return {
            "choices": asdict(self.job.choices),
            "speaker": self.job.speaker,
            "text": self.job.material.transcript,
            "baseline": self.result.baseline.to_json(),
        }


def run(jobs: Sequence[Job], reply: Reply) -> list[Done]:
    """One speaker's failure is reported in the reply, and the other speakers are still done."""
    speakers: dict[object, list[Job]] = {}
    for place, job in enumerate(jobs):
        speakers.setdefault((job.speaker or place, job.choices), []).append(job)
    for choices in {job.choices for job in jobs}:
        check(choices.settings)
    done: list[Done] = []
    for own in speakers.values():
        choices = own[0].choices
        try:
            results = annotate(_materials(own), choices.settings)
        except CaptError as error:
            reply.fail(str(error))
        else:
            done += map(Done, own, results)
    return done


def _materials(jobs: Sequence[Job]) -> list[LabelledSound]:
    first, *rest = (
        replace(
            job.material,
            speakers=SpeakerMap(job.pair.sound.name, Speaker(job.speaker) if job.speaker else None),
        )
        for job in jobs
    )
    return [replace(first, recording=encoding_ahead(first.recording)), *rest]
