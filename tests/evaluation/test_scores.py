from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support
from statsmodels.stats.multicomp import pairwise_tukeyhsd

from praat_capt.intervals import Interval
from praat_capt.research.evaluation import protocols, scores, separation
from praat_capt.research.evaluation.tokens import Token


def token(speaker, label, predicted=None, **fields):
    return replace(Token("f", speaker, Interval(0, 1), label=label).answered(predicted), **fields)


def tables(*runs):
    return {table.name: table for table in scores.details({"m": runs})}


@pytest.mark.parametrize("count", [2, 3, 50])
def test_each_speaker_is_tested_once_and_never_trained_on_then(count):
    tokens = [token(f"s{n % 7}", "ab"[n % 2]) for n in range(70)]
    splits = protocols.folds(tokens, count, seed=1)
    assert len(splits) == min(count, 7)
    assert sum(len(tested) for _, tested in splits) == len(tokens)
    for trained, tested in splits:
        assert len(trained) + len(tested) == len(tokens)
        assert not {t.speaker for t in trained} & {t.speaker for t in tested}


def test_every_fold_has_every_level():
    tokens = [token(f"s{n}", str(n % 4)) for n in range(12)]
    for seed in range(5):
        for _, tested in protocols.folds(tokens, 3, seed):
            assert sorted(t.label for t in tested) == list("0123")


def test_scores_by_label_match_scikit_learn():
    truth, answers = np.random.default_rng(0).choice(list("abc"), (2, 90)).tolist()
    tokens = [token("s", *pair) for pair in zip(truth, answers, strict=True)]
    expected = np.array(precision_recall_fscore_support(truth, answers)[:3]).T
    assert np.array([row[3:] for row in tables(tokens)["classes"].rows]) == pytest.approx(expected)
    found = scores.figures(tokens, levels=False)
    macro = [found[f"macro {name}"][0].value for name in ("precision", "recall", "F1")]
    assert macro == pytest.approx(expected.mean(axis=0))


def test_a_skipped_token_is_wrong_and_shows_among_the_confusions():
    tokens = [token("s", "a", "a"), token("s", "a", None), token("t", "b", "a")]
    found = tables(tokens)
    assert list(found["confusions"].columns[2:]) == ["(skipped)", "a", "b"]
    assert [row[1:] for row in found["confusions"].rows] == [["a", 1, 1, 0], ["b", 0, 1, 0]]
    assert [row[1:] for row in found["by_speaker"].rows] == [["s", 2, 0.5], ["t", 1, 0]]


def test_levels_get_flexible_accuracy_and_a_correlation():
    pairs = [("1", "1"), ("2", "3"), ("3", "3"), ("4", "2")]
    tokens = [token(label, label, answer, rating=10 * int(label)) for label, answer in pairs]
    found = scores.figures(tokens, levels=True)
    assert (found["flexible accuracy"][0].value, found["flexible accuracy"][1]) == (0.625, 0.5)
    r = np.corrcoef([1, 2, 3, 4], [1, 3, 3, 2])[0, 1]
    assert found["Pearson r, speakers"][0].value == pytest.approx(r)


def test_a_total_is_only_correlated_since_its_bands_are_not_the_users_levels():
    tokens = [token(n, n, "5", rating=int(n), score=2.0 * int(n), gives_total=True) for n in "123"]
    assert list(scores.figures(tokens, levels=True)) == [
        "Pearson r, utterances",
        "Pearson r, speakers",
    ]


def test_repeated_runs_get_students_interval():
    right, wrong = token("s", "a", "a"), token("s", "a", "b")
    (row,) = tables([right, right], [right, wrong], [wrong, wrong])["runs"].rows
    reach = 4.3027 * 0.5 / 3**0.5
    assert row[1:] == pytest.approx([3, 0.5, 0.5 - reach, 0.5 + reach, 0.5, 0, 1], abs=1e-3)


def test_anova_and_tukey_tell_which_labels_a_feature_separates():
    labels = np.repeat(["$a", "b$", "$\\c$"], 30)
    values = np.random.default_rng(0).normal(size=90) + 3 * (labels == "b$")
    pairs = zip(labels.tolist(), values, strict=True)
    groups = separation.by_label(
        [token("s", n, measures={"x_bark": x, "y": None}) for n, x in pairs]
    )

    (anova,) = separation.anova(groups).rows
    tukey = separation.tukey(groups).rows

    assert anova[:3] == ["x_bark", 2, 87] and anova[4] < 1e-10
    expected = pairwise_tukeyhsd(values, labels, alpha=0.01)
    assert [row[4] for row in tukey] == pytest.approx(expected.pvalues, abs=1e-6)
    assert [row[5] for row in tukey] == ["no", "yes", "yes"]
    assert separation.plot(groups).startswith(b"\x89PNG")
