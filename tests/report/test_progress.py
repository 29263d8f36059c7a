import numpy as np
import pytest
from scipy import stats

from praat_capt.report import estimates, write_report


@pytest.mark.parametrize("sizes", [(2, 2), (3, 8), (30, 20)])
def test_intervals_are_students_and_welchs(sizes):
    before, after = (np.random.default_rng(n).normal(6, 1, size) for n, size in enumerate(sizes))
    found = estimates.difference([(x, 2.0) for x in before], [(x, 3.0) for x in after])
    exact = stats.ttest_ind(after, before, equal_var=False).confidence_interval()
    assert found.value == pytest.approx(after.mean() - before.mean())
    assert 0.999 < (found.high - found.low) / (exact.high - exact.low) < 1.1
    exact = stats.ttest_1samp(after, 0).confidence_interval()
    found = estimates.mean(list(after))
    assert (found.low, found.high) == pytest.approx(tuple(exact), rel=0.005)


def test_shares_have_newcombes_published_interval():
    found = estimates.difference_of_shares((48, 80), (56, 70))
    assert (found.low, found.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def lesson(results, speaker, session, totals, wrong=0):
    results.session(speaker, session, total=float(np.mean(totals)))
    for total in totals:
        results.add("utterances", total=total)
    for n in range(10):
        results.say("cat", "K AE>EH T" if n < wrong else "K AE T")


def test_only_a_change_beyond_the_noise_is_called_progress(results, text_of):
    results.speaker("ana", total=6.0)
    lesson(results, "ana", "pre", [4.0, 4.2, 3.8], wrong=9)
    lesson(results, "ana", "post", [8.0, 8.2, 7.8], wrong=1)
    results.speaker("ben", total=6.0)
    lesson(results, "ben", "pre", [3.0, 8.0], wrong=5)
    lesson(results, "ben", "post", [4.0, 9.0], wrong=3)
    results.speaker("chen", total=6.0)
    lesson(results, "chen", "pre", [3.0])
    lesson(results, "chen", "post", [9.0])
    _, ana, ben, chen = text_of(write_report(results.save(), "link")).split("Print this speaker")
    assert "pre post Change Total 4.0 8.0 +4.0 better +3.5 to +4.5" in ana
    assert "9 of 10 1 of 10 −80% better" in ana
    assert "Total 8.0 out of 10" in ana
    assert "in 1 of 10 words" in ana
    assert "+1.0 no clear change" in ben
    assert "+1.0 no clear change −" not in ben  # an interval wider than the scale
    assert "3 of 10 −20% no clear change" in ben
    assert "+6.0 too little to tell" in chen


def test_a_groups_change_counts_only_those_with_both_sessions(results, text_of):
    results.speaker("absent", total=9.0, group="drilled")
    lesson(results, "absent", "post", [9.0])
    for n, gain in enumerate((0.9, 1.0, 1.1)):
        results.speaker(f"s{n}", total=5.0, group="drilled")
        lesson(results, f"s{n}", "pre", [3.0 + n])
        lesson(results, f"s{n}", "post", [3.0 + n + gain])
    assert (
        "drilled, pre 3 4.0 1.5 to 6.5 drilled, post 4 6.0 2.5 to 9.5 "
        "drilled, pre → post 3 +1.0 better +0.8 to +1.2"
    ) in text_of(write_report(results.save(), "link"))
