"""Short recordings that a worker takes together."""

import pytest

from praat_capt.batch import running, scheduling
from praat_capt.batch.workers import Failure, run_here

TEXTS = ("Keep the black cat in a big tub.", "She took two good books to school.", "Two cats.")


@pytest.mark.parametrize("options", [(), ("--speaker-from-folder",)])
def test_a_bundle_changes_no_result_and_loses_only_its_bad_recordings(
    with_workers, monkeypatch, options
):
    study, sizes = with_workers, []

    def crashing_on_one(call):
        if call.function.endswith(("annotate", "measure")):
            names = [job.files.file for job in call.arguments[0]]
            sizes.append(len(names))
            if "s/5" in names:
                return Failure("Its worker crashed.")
        return run_here(call)

    for n in range(12):
        study.add(f"s/{n}", TEXTS[n % 3])
    (study.corpus / "s/1.TextGrid").write_text("damaged")
    monkeypatch.setattr(scheduling, "run_apart", crashing_on_one)
    study.run("--jobs", "1", *options, status=1)
    bundled = study.tables()
    assert max(sizes) == 3
    assert len(list(study.out.rglob("*.TextGrid"))) == 10
    monkeypatch.setattr(running, "_MOST_BUNDLED", 1)
    study.out = study.root / "singly"
    study.run("--jobs", "1", *options, status=1)
    assert study.tables() == bundled
