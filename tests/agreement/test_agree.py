import csv
import random
import sys

import pytest
from click.testing import CliRunner
from sklearn.metrics import cohen_kappa_score

from praat_capt.cli import cli
from praat_capt.intervals import Interval
from praat_capt.research.evaluation import agreement
from praat_capt.textgrid import Grid, write_grid


def save_grid(path, tiers):
    """Labels get a second each, unless they come as Intervals."""
    grid = Grid(0, 100)
    for name, labels in tiers.items():
        marks = [
            label if isinstance(label, Interval) else Interval(n + 0.2, n + 0.8, label)
            for n, label in enumerate(labels)
        ]
        grid = grid.appended(grid.new_tier(name, marks))
    write_grid(grid, path)
    return path


@pytest.fixture
def agree(tmp_path):
    """Run the command, and give a function that reads one of its tables."""

    def run(*arguments):
        result = CliRunner().invoke(cli, ["agree", *map(str, arguments), "-o", tmp_path / "out"])
        assert result.exit_code == 0, result.output

        def table(name):
            text = (tmp_path / "out" / f"{name}.csv").read_text("utf-8-sig")
            return list(csv.DictReader(text.splitlines()))

        return table

    return run


def refusal(*arguments):
    result = CliRunner().invoke(cli, ["agree", *map(str, arguments)])
    assert isinstance(result.exception, SystemExit)
    return result.exit_code, result.output


def test_cohen_kappa_and_confusions_of_two_grids(agree, tmp_path):
    first = save_grid(tmp_path / "ana.TextGrid", {"v": ["y"] * 25 + ["n"] * 25})
    labels = ["y"] * 20 + ["n"] * 5 + ["y"] * 10 + ["n"] * 15
    table = agree(first, save_grid(tmp_path / "ben.TextGrid", {"v": labels}))
    (pair,) = table("pairs")
    assert (pair["a"], pair["b"], pair["both"]) == ("ana", "ben", "50")
    assert float(pair["agreement"]) == pytest.approx(0.7)
    assert float(pair["cohen_kappa"]) == pytest.approx(0.4)
    assert table("confusions") == [
        {"ana": "n", "n": "15", "y": "10"},
        {"ana": "y", "n": "5", "y": "20"},
    ]


def test_boundaries_and_marks_that_only_one_made(agree, tmp_path):
    ana = [Interval(1, 1.05, "p"), Interval(2, 2.004, "b"), Interval(3, 3.06, "t")]
    ben = [Interval(1.01, 1.05, "p"), Interval(2.006, 2.01, "b"), Interval(5, 5.06, "t")]
    grid = save_grid(tmp_path / "a.TextGrid", {"ana": ana, "ben": ben})
    table = agree(grid, "--tier", "ana", "--tier", "2")
    assert [table("pairs")[0][name] for name in ("both", "only_a", "only_b")] == ["2", "1", "1"]
    start, _, duration = table("boundaries")
    assert float(start["mean_ms"]) == pytest.approx(8)
    assert (float(start["within_5_ms"]), float(start["within_10_ms"])) == (0, 1)
    assert float(duration["mean_ms"]) == pytest.approx(-5)


def test_folders_by_group_with_each_speakers_tier(agree, tmp_path):
    for who, wrong in (("ana", (0, 0)), ("ben", (2, 20))):
        for file, count in zip(("l1/one", "l2/one"), wrong, strict=True):
            labels = ["b"] * count + ["a"] * (40 - count)
            save_grid(tmp_path / who / f"{file}.TextGrid", {"Cy - capt-vowel": labels})
    speakers = tmp_path / "speakers.csv"
    speakers.write_text("File;Speaker;Group\nl1/one.wav;x;native\nl2/one;y;learner\n")
    table = agree(tmp_path / "ana", tmp_path / "ben", "--tier=capt-vowel", "--speakers", speakers)
    assert {row["group"]: float(row["agreement"]) for row in table("groups")} == {
        "native": 0.95,
        "learner": 0.5,
    }
    by_hand = 80 * (abs(38 * 20 - 2 * 20) - 80 / 2) ** 2 / (40 * 40 * 58 * 22)
    assert float(table("chi_square")[0]["chi_square"]) == pytest.approx(by_hand, abs=1e-3)


def test_phones_in_different_sets_are_the_same_phones(agree, tmp_path):
    tiers = {"a": ["IY1", "IH1", "AH0", "AE2"], "b": ["i", "i", "ə", "æ"]}
    table = agree(save_grid(tmp_path / "g.TextGrid", tiers), "--tier", "a", "--tier", "b")
    assert float(table("pairs")[0]["agreement"]) == 0.75


def test_stress_counts_when_both_mark_it(agree, tmp_path):
    tiers = {"a": ["IY1", "IH1"], "b": ["IY0", "IH1"]}
    table = agree(save_grid(tmp_path / "g.TextGrid", tiers), "--tier", "a", "--tier", "b")
    assert float(table("pairs")[0]["agreement"]) == 0.5


@pytest.mark.parametrize("shape", ["long", "wide"])
def test_fleiss_kappa_of_many_listeners(agree, tmp_path, shape):
    answers = {"s1": "aaa", "s2": "aab", "s3": "bbb", "s4": "abb"}
    lines = ["item,l0,l1,l2", *(f"{item},{','.join(own)}" for item, own in answers.items())]
    if shape == "long":
        lines = ["listener,stimulus,response"]
        lines += [f"l{n},{item},{own[n]}" for item, own in answers.items() for n in range(3)]
    (tmp_path / "answers.csv").write_text("\n".join(lines))
    table = agree(tmp_path / "answers.csv")
    # The raters agree in 2/3 of their pairs, and would in 1/2 by chance.
    assert float(table("summary")[0]["fleiss_kappa"]) == pytest.approx(1 / 3, abs=1e-3)
    assert len(table("pairs")) == 3


def test_a_model_and_its_corrections_in_one_table(agree, tmp_path):
    rows = "file,speaker,start,end,heard,predicted\na,s,1,2,IY,IY\na,s,2,3,IH,IY\nb,s,1,2,IH,IH\n"
    (tmp_path / "vowels.csv").write_text(rows)
    table = agree(tmp_path / "vowels.csv", "--tier", "predicted", "--tier", "heard")
    assert float(table("pairs")[0]["cohen_kappa"]) == pytest.approx(0.4)


def test_ratings_are_numbers_however_they_are_written(agree, tmp_path):
    (tmp_path / "r.csv").write_text("file;ana;ben\na;3;3,0\nb;10;10.0\nc;4.5;4,50\nd;1;n/a\n")
    (pair,) = agree(tmp_path / "r.csv")("pairs")
    assert [float(pair[name]) for name in ("both", "agreement", "weighted_kappa")] == [3, 1, 1]


def test_kappas_equal_scikit_learns():
    rng = random.Random(0)
    first = [rng.randint(1, 7) for _ in range(200)]
    second = [min(7, max(1, rating + rng.randint(-2, 2))) for rating in first]
    pairs = list(zip(first, second, strict=True))
    assert agreement.cohen_kappa(pairs).value == pytest.approx(cohen_kappa_score(first, second))
    weighted = cohen_kappa_score(first, second, weights="quadratic")
    assert agreement.cohen_kappa(pairs, weighted=True).value == pytest.approx(weighted)


def test_undefined_figures_are_empty(agree, tmp_path):
    rows = "item,group,ana,ben\n1,native,a,a\n2,learner,a,a\n"
    (tmp_path / "same.csv").write_text(rows)
    table = agree(tmp_path / "same.csv")
    assert table("pairs")[0]["cohen_kappa"] == table("chi_square")[0]["chi_square"] == ""


def test_bad_calls_name_the_cause(tmp_path):
    grid = save_grid(tmp_path / "a.TextGrid", {"one": ["a"], "late": [Interval(50, 51, "a")]})
    assert refusal(grid, grid, "--tier", "nope") == (
        2,
        f'Error: {grid} has no tier "nope". Choose among one, late.\n',
    )
    assert "--tier" in refusal(grid)[1]
    assert "nothing in common" in refusal(grid, "--tier", "one", "--tier", "late")[1]
    assert "does not exist" in refusal(grid, tmp_path / "gone.TextGrid")[1]


def test_the_missing_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "statsmodels.stats", None)
    grid = save_grid(tmp_path / "a.TextGrid", {"one": ["a", "b"]})
    status, message = refusal(grid, grid)
    assert status == 2
    assert "needs statsmodels" in message
    assert ".[studies]" in message


def test_arpabet_without_stress_agrees_with_a_schwa(agree, tmp_path):
    tiers = {"stressed": ["AH0", "AH1", "IY1", "AE1"], "plain": ["AH", "AH", "IY", "AE"]}
    table = agree(save_grid(tmp_path / "a.TextGrid", tiers), "--tier", "1", "--tier", "2")
    assert float(table("pairs")[0]["agreement"]) == 1
