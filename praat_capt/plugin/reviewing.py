"""The commands that measure a TextGrid as it now is, with the user's corrections."""

from collections.abc import Sequence

from praat_capt.corrections.baseline import digest
from praat_capt.output import records
from praat_capt.output.speakers import SPEAKER_COLUMNS, speaker_row
from praat_capt.output.tables import Table
from praat_capt.plugin import descriptions, jobs, pairing
from praat_capt.plugin.annotating import add_grid
from praat_capt.plugin.exchange import Reply, Request
from praat_capt.plugin.jobs import Done, Job
from praat_capt.plugin.review_table import add_review, tokens


def tables(request: Request, reply: Reply) -> None:
    """The tables always agree with the tiers: if those have to change, there is a new TextGrid."""
    results = measured(request, reply)
    stem = results[0].job.pair.name if len(results) == 1 else "capt"
    for name, table in _tables(results).items():
        if table.rows:
            reply.add_table(f"{stem}_{name}", table.columns, table.rows)
            reply.select()
    for done in results:
        pair, before = done.job.pair, done.job.material.grid
        if before and digest(before.tiers) != digest(done.result.grid.tiers):
            add_grid(done, reply)
            add_review(done, reply)
            reply.inform(
                f"Some tokens were predicted anew, so the tables describe a new TextGrid "
                f"{pair.name}{pairing.SUFFIX}, at the end of the Objects list.\n"
                "It holds all your corrections, and the one that you edited is unchanged."
            )


def scores(request: Request, reply: Reply) -> None:
    for done in measured(request, reply):
        reply.inform(descriptions.scores(done))


def review(request: Request, reply: Reply) -> None:
    for done in measured(request, reply):
        assert done.job.pair.grid
        add_review(done, reply, done.job.pair.grid.id)


def measurements(request: Request, reply: Reply) -> None:
    time = float(request.text("time"))
    for done in measured(request, reply):
        here = [t.details for t in tokens(done) if t.interval.start <= time < t.interval.end]
        reply.inform("\n".join(here) or "Nothing was measured here. Click in a capt- interval.")


def measured(request: Request, reply: Reply) -> list[Done]:
    return jobs.run([Job.of(pair) for pair in pairing.pairs(request.objects)], reply)


def _tables(results: Sequence[Done]) -> dict[str, Table]:
    takes = [speaker for done in results for speaker in done.result.speakers]
    made = records.tables(takes, results[0].job.choices.language)
    entries: dict[str, list] = {}
    for take in takes:
        entries.setdefault(take.speaker.name, []).append(records.speaker_entry(take))
    if len(entries) < len(takes):
        columns = [*made["speakers"].columns, *SPEAKER_COLUMNS]
        rows = map(speaker_row, entries.values())
        made["speakers"] = Table(columns, [[row[name] for name in columns] for row in rows])
    return made
