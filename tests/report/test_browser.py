import re

import pytest
from click.testing import CliRunner

from praat_capt.cli import cli
from praat_capt.report import write_report

ODD = "<img src=x onerror=\"document.title='run'\"></script>&amp; {{ 7 * 7 }}"


def names(page):
    return page.locator("#speakers tbody th").all_inner_texts()


def test_the_remedy_for_a_moved_page_works_as_typed(results, visit, monkeypatch):
    results.speaker("ana")
    results.add("words", word="beep", score=9.0)
    moved = results.folder / "elsewhere" / "report.html"
    moved.parent.mkdir()
    page = visit(write_report(results.save(), audio="link").rename(moved))
    page.click(".passage .word")
    command = page.wait_for_selector("#message").inner_text().partition("praat-capt ")[2]
    monkeypatch.chdir(results.folder)
    assert CliRunner().invoke(cli, command).exit_code == 0
    assert '"mp3"' in (results.folder / "report.html").read_text("utf-8")


def test_the_overview_sorts_and_filters(results, visit):
    for name, total in (("s10", 9.96), ("s9", 10.0), ("ben", None), ("ana", 2.0)):
        results.speaker(name, total=total)
    page = visit(write_report(results.save()))
    assert names(page) == ["ana", "ben", "s9", "s10"]
    page.get_by_role("button", name="Total").click()
    assert names(page) == ["ana", "s10", "s9", "ben"]
    page.get_by_role("button", name="Total").click()
    assert names(page) == ["s9", "s10", "ana", "ben"]
    page.click("thead button")
    assert names(page) == ["ana", "ben", "s9", "s10"]
    page.fill("#filter", "S")
    assert names(page) == ["s9", "s10"]


def test_a_search_ignores_accents_and_hides_the_other_pages(results, visit):
    for name in ("José", "Ben", "Chen"):
        results.speaker(name, total=5.0)
    page = visit(write_report(results.save()))
    page.fill("#filter", "nobody")
    assert page.inner_text("#no-match") == "No speaker matches “nobody”."
    page.fill("#filter", "jose")
    page.emulate_media(media="print")
    assert page.locator(".speaker:visible h2").all_inner_texts() == ["José"]
    assert not re.search("Ben|Chen|No speaker", page.inner_text("body"))
    page.emulate_media(media="screen")
    page.fill("#filter", "")
    assert page.locator(".speaker:visible").count() == 3


def test_a_phone_shows_everything_whole_and_large_enough_to_tap(results, visit):
    scores = dict.fromkeys(("total", "accuracy", "fluency", "prosody"), 7.0)
    for name in ("Anna-Katharina_Übelacker_2027", "Ben", "Chen"):
        results.speaker(name, group="intermediate", wpm=100, **scores)
        for session in ("September", "October", "November"):
            results.session(name, session, wpm=100, **scores)
            for score in 6.0, 8.0:
                results.add("utterances", **dict.fromkeys(scores, score))
                results.say("I", "AY>AA")
    page = visit(write_report(results.save(), audio="link"))
    page.set_viewport_size({"width": 320, "height": 600})
    cut = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
    assert page.eval_on_selector_all("html, .scroll", cut) == 0
    sides = "all => Math.min(...all.flatMap(one => [one.offsetWidth, one.offsetHeight]))"
    assert page.eval_on_selector_all("button.word, .play", sides) >= 44


@pytest.mark.parametrize("others", [1, 120])
def test_users_text_stays_text_also_when_packed(results, visit, others):
    results.speaker(ODD, group=ODD, language="es")
    results.add("words", word=ODD, flagged=True, feedback=ODD)
    results.add("vowels", target=ODD, heard="a", f1_50=500, f2_50=1500)
    results.add("stops", label=ODD, vot_ms=20)
    results.add("problems", file="other" + ODD, reason=ODD)
    for number in range(others):
        results.speaker(f"s{number}")
    page = visit(write_report(results.save(), audio="link"))
    page.get_by_role("link", name=ODD).click()
    assert page.inner_text("#speaker-1 .passage .word") == ODD
    assert ODD in page.text_content("#speaker-1 .vot svg")
    assert page.locator("img").count() == 0


def test_a_corpus_is_shown_a_part_at_a_time(results, visit):
    for number in range(150):
        results.speaker(f"s{number}", total=number / 15)
    for number in range(60):
        results.recording(f"more{number}", "s149")
        results.add("words", word="beep", score=9.0)
    page = visit(write_report(results.save(), audio="link"))
    assert (len(names(page)), page.locator(".speaker").count()) == (100, 0)
    page.click("#all-rows")
    assert page.inner_text(":focus") == "s100"
    page.get_by_role("link", name="s149").click()
    page.click("#speaker-150 .more")
    page.wait_for_selector("article :focus")
    assert page.locator(".speaker article").count() == 61
    page.click("#all-speakers")
    page.wait_for_function("() => document.querySelectorAll('.speaker').length == 150")


def test_scores_can_be_told_without_colour(results, visit):
    results.speaker("ana")
    for score in (9.0, 7.0, 3.0):
        results.add("words", word="word", score=score, flagged=score < 5, feedback="/w/ is odd")
    page = visit(write_report(results.save()))
    assert page.locator(".passage .word small").all_inner_texts() == ["9.0", "7.0", "3.0"]
    marks = "spans => spans.map(span => getComputedStyle(span, '::before').content.includes('▲'))"
    assert page.eval_on_selector_all(".passage .word span", marks) == [False, False, True]
