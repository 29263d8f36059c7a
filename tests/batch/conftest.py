import csv
import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from praat_capt.batch import scheduling
from praat_capt.cli import cli
from praat_capt.textgrid import read_grid, write_grid


class Study:
    """A user's folder: recordings in `corpus`, results in `out`."""

    def __init__(self, root, synthesise):
        self.root, self.corpus, self.out = root, root / "corpus", root / "out"
        self._synthesise = synthesise

    def add(self, name="a", text="Keep the black cat in a big tub.", companion=".TextGrid"):
        return self._synthesise(text).save(self.corpus, name, companion)

    def run(self, *options, inputs=None, status=0, command="annotate"):
        arguments = [command, *(inputs or [self.corpus]), "-o", self.out, *options]
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def rows(self, table):
        with (self.out / f"{table}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, table, name):
        return [row[name] for row in self.rows(table)]

    def tables(self, folder=None):
        return {path.name: path.read_bytes() for path in (folder or self.out).glob("*.csv")}

    def measurements(self):
        """The tables' rows, without what they say of the user's other tiers."""
        rows = {name: self.rows(name.removesuffix(".csv")) for name in self.tables()}
        return {
            name: [{k: v for k, v in row.items() if not re.match("tiers?_", k)} for row in own]
            for name, own in rows.items()
        }

    def result(self, name="a"):
        return self.out / f"{name}.TextGrid"

    def names(self, path=None):
        return [tier.name for tier in read_grid(path or self.result()).tiers]

    def tier(self, name, path=None):
        return read_grid(path or self.result()).tiers[self.names(path).index(name)].labelled

    def edit(self, tier, number, path=None, **changes):
        """Change a tier's labelled interval, as a user would in Praat, and give the new one."""
        intervals = list(self.tier(tier, path))
        intervals[number] = replace(intervals[number], **changes)
        self.write(tier, intervals, path)
        return intervals[number]

    def write(self, name, intervals, path=None):
        path = Path(path or self.result())
        grid, names = read_grid(path), self.names(path)
        tier = grid.new_tier(name, [item for item in intervals if item.label])
        changed = grid.replaced(names.index(name), tier) if name in names else grid.appended(tier)
        write_grid(changed, path)

    def assert_tables_agree(self, path=None):
        vowels = [
            (float(row["start"]), float(row["end"]), row["heard"]) for row in self.rows("vowels")
        ]
        assert vowels == [
            (item.start, item.end, "AX" if item.label == "AH0" else item.label.rstrip("012"))
            for item in self.tier("capt-vowel", path)
        ]
        stops = self.tier("capt-aspiration", path)
        assert self.column("stops", "heard") == [item.label for item in stops]
        assert [(float(row["start"]), float(row["total"])) for row in self.rows("utterances")] == [
            (item.start, float(item.label)) for item in self.tier("capt-proficiency", path)
        ]
        flagged = [row["feedback"] for row in self.rows("words") if row["flagged"] == "TRUE"]
        assert flagged == [item.label for item in self.tier("capt-feedback", path)]


@pytest.fixture
def with_workers(tmp_path, synthesise):
    return Study(tmp_path, synthesise)


@pytest.fixture
def study(with_workers, monkeypatch):
    """Its runs start no processes, which would only cost time."""
    alone = scheduling.this_process
    for place in "this_machine", "this_process":
        monkeypatch.setattr(scheduling, place, lambda _: alone(1))
    return with_workers
