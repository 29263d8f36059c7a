import csv
import itertools
import statistics

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from praat_capt.cli import cli
from praat_capt.figures.drawing import Figure, Style, overlap, text_box
from praat_capt.figures.reference import shipped_reference
from praat_capt.figures.rendering import svg
from praat_capt.figures.vot import vot_figure, vot_lines
from praat_capt.figures.vowels import SCALES, VowelOptions, vowel_figure
from praat_capt.languages import ENGLISH, UNDETERMINED
from praat_capt.output.vowel_summary import VowelSummary, class_of


def token(name, factor=1.0, **more):
    native = shipped_reference().vowels[name]
    hz = {f"f{n}_50": getattr(native, f"f{n}") * factor for n in (1, 2, 3)}
    return {"speaker": "ana", "target": name, "stress": 1, **hz, **more}


def chart(rows, language=ENGLISH, **options):
    return vowel_figure(rows, language, VowelOptions(**options), Figure(400, 0))


def texts(figure):
    return [shape for shape in figure.shapes if shape.kind == "text"]


def marks(figure):
    return [shape.points[0] for shape in figure.shapes if shape.kind == "dot" and shape.size > 2]


def draw(*arguments):
    return CliRunner().invoke(cli, ["draw", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("layout", [{}, {"by": "group"}, {"panels": "group"}])
def test_labels_never_collide_though_vowels_merge(scale, layout):
    dice = np.random.default_rng(0)
    rows = [
        token(name, dice.normal(1, 0.01), lexical_set=f"{name}{copy}", group=group)
        for name, copy, group, _ in itertools.product(("IY", "IH", "AA"), "abc", "xy", range(4))
    ]
    figure = chart(rows, scale=scale, natives=True, **layout)
    boxes = list(map(text_box, texts(figure)))
    assert {"IYa", "IYb", "AAc", "ɪ"} <= {shape.text for shape in texts(figure)}
    assert not any(overlap(*pair) for pair in itertools.combinations(boxes, 2))
    assert all(left >= 0 and right <= figure.width for left, _, right, _ in boxes)


def test_front_vowels_are_to_the_left_and_close_ones_above():
    (x_of_i, y_of_i), (x_of_a, y_of_a) = marks(chart([token("IY"), token("AA")]))
    assert x_of_i < x_of_a and y_of_i < y_of_a


@pytest.mark.parametrize("scale", ["lobanov", "nearey"])
def test_normalising_puts_a_childs_vowels_on_an_adults(scale):
    names = shipped_reference().vowels
    rows = [token(n, factor, speaker=who) for who, factor in [("a", 1), ("b", 1.4)] for n in names]
    adult, child = (marks(chart(own, scale=scale)) for own in (rows[:10], rows[10:]))
    assert np.array(child) == pytest.approx(np.array(adult))


def test_the_native_reference_is_scaled_to_the_voice():
    figure = chart([token(name, 1.3) for name in ("IY", "AA", "UW")], natives=True)
    natives = np.array([s.points[0] for s in figure.shapes if s.kind == "dot" and s.size == 1])
    assert all(np.hypot(*(natives - at).T).min() < 0.1 for at in marks(figure))


def test_styles_differ_in_more_than_colour():
    looks = {(s.corners, s.is_filled, s.line) for s in map(Style.number, range(10))}
    assert len(looks) == 10


def test_a_users_label_stays_text():
    drawn = svg(chart([token("IY") | {"target": "<b>$x$"}], UNDETERMINED), "chart")
    assert "&lt;b&gt;$x$" in drawn and "<b>" not in drawn


def test_vot_is_judged_only_toward_the_other_category_and_never_clamped():
    kinds = [("P", "aspirated", 12), ("T", "aspirated", 380), ("B", "unaspirated", -90)]
    rows = [{"target": name, "expected": expected, "vot_ms": ms} for name, expected, ms in kinds]
    written = [
        shape.text for shape in texts(vot_figure(vot_lines(rows * 3, ENGLISH), Figure(400, 0)))
    ]
    assert written[-6:] == [
        *("/p/ aspirated", "12 ms ×3 short", "/t/ aspirated", "380 ms ×3", "/b/", "-90 ms ×3")
    ]
    assert "300" in written


def test_a_class_is_the_users_own_name_or_else_the_words():
    row = {"target": "AE", "heard": "AA", "lexical_set": "BATH", "edited": "TRUE"}
    assert (class_of(row), class_of(row | {"heard": "tense-a"})) == ("BATH", "tense-a")
    assert class_of({"target": "ø", "heard": "ø", "edited": "FALSE"}) == "ø"


def test_the_summary_leaves_out_what_was_not_measured():
    summary = VowelSummary()
    for f1 in "300", "320", "400", "":
        summary.add({"speaker": "a", "target": "i", "f1_50": f1, "f2_50": "2000"})
    (row,) = summary.rows()
    assert list(row.values())[:9] == [
        "a",
        "i",
        "3",
        "320.0",
        "2000.0",
        "52.9",
        "0.0",
        "50.0",
        "0.0",
    ]


@pytest.fixture(scope="module")
def results(speech, tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    assert (
        CliRunner()
        .invoke(cli, ["annotate", str(speech.save(folder)), "-o", str(folder / "out")])
        .exit_code
        == 0
    )
    return folder / "out"


def test_the_summary_agrees_with_the_vowels(results):
    vowels, summary = (
        list(csv.DictReader((results / name).read_text("utf-8").splitlines()))
        for name in ("vowels.csv", "vowel_summary.csv")
    )
    assert sum(int(row["n"]) for row in summary) == len(vowels)
    commonest = max(summary, key=lambda row: int(row["n"]))
    own = [row for row in vowels if class_of(row) == commonest["vowel"]]
    assert float(commonest["f2_median"]) == pytest.approx(
        statistics.median(float(r["f2_50"]) for r in own)
    )
    assert float(own[0]["duration_ms"]) == pytest.approx(
        1000 * (float(own[0]["end"]) - float(own[0]["start"])), abs=0.001
    )


def test_the_command_writes_a_pdf_and_a_600_dpi_png_and_keeps_the_users_file(results):
    (results / "vot.pdf").write_text("mine")
    assert "kept as" in draw("vot", results, "--width", "50.8").output
    assert (results / "vot.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(results / "vot.png") as image:
        assert (image.width, round(image.info["dpi"][0])) == (1200, 600)


def test_a_pitch_curve_lies_under_its_words(results, tmp_path):
    assert draw("pitch", results, "-o", tmp_path / "a.svg").exit_code == 0
    assert "black" in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "group"], "Choose among: speaker"),
        (["--speaker", "bo"], "no speaker “bo”"),
        (["--show", "clouds"], "tokens, means"),
        (["-o", "a.gif"], ".pdf, .png"),
    ],
)
def test_a_wrong_call_names_the_choices(results, options, cause):
    result = draw("vowels", results, *options)
    assert (result.exit_code, cause in result.output) == (2, True)
