import parselmouth
import pytest
import tgt
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call

from praat_capt.errors import CaptError, UsageError
from praat_capt.intervals import Interval
from praat_capt.textgrid import (
    Grid,
    Tier,
    grid_bytes,
    read_grid,
    reading,
    to_parselmouth,
    to_tgt,
    write_grid,
)

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
HEADER = 'File type = "ooTextFile"\nObject class = "TextGrid"\n0\n1\n'
TIER = HEADER + '<exists>\n1\n"IntervalTier"\n"phones"\n0\n1\n'
AWKWARD = ["VOT = 35 ms", ' say "cat" ', "two\n\nlines", "\\sw", "<absent>", "! no", "tête ə 😀"]

labels = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]))


@st.composite
def grids(draw):
    edges = st.lists(st.floats(-100, 1e5), min_size=2, max_size=6, unique=True).map(sorted)
    tiers = []
    for times in draw(st.lists(edges, min_size=1, max_size=3)):
        is_points = draw(st.booleans())
        spans = zip(times, times if is_points else times[1:], strict=False)
        intervals = tuple(Interval(start, end, draw(labels)) for start, end in spans)
        tiers.append(Tier(draw(labels), times[0], times[-1], intervals, is_points))
    return Grid(min(t.start for t in tiers), max(t.end for t in tiers), tuple(tiers))


def awkward_grid():
    grid = Grid(10, 20)
    tier = grid.new_tier("", [Interval(11 + n, 11.1 + n, text) for n, text in enumerate(AWKWARD)])
    return grid.appended(tier, tier, Tier("tones", 10, 20, (Interval(12, 12, "H*"),), True))


@seeded
@given(grids())
def test_any_grid_comes_back_exactly(tmp_path_factory, grid):
    path = tmp_path_factory.getbasetemp() / "round-trip.TextGrid"
    path.write_bytes(grid_bytes(grid))
    assert read_grid(path) == grid


@seeded
@given(st.data())
@pytest.mark.filterwarnings("ignore::parselmouth.PraatWarning")
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, data):
    lines = grid_bytes(awkward_grid()).splitlines(keepends=True)
    place = data.draw(st.integers(0, len(lines) - 1))
    lines[place : place + data.draw(st.integers(0, 5))] = [data.draw(st.binary(max_size=6))]
    path = tmp_path_factory.getbasetemp() / "damaged.TextGrid"
    path.write_bytes(b"".join(lines))
    try:
        grid = read_grid(path)
    except CaptError as error:
        assert str(path) in str(error) and "\n" not in str(error)
    else:
        assert read_grid(to_parselmouth(grid)) == grid


@pytest.mark.parametrize("kind", ["text", "short text", "chronological text", "binary"])
def test_every_format_that_praat_saves(tmp_path, kind):
    call(to_parselmouth(awkward_grid()), f"Save as {kind} file", str(tmp_path / "a.TextGrid"))
    assert read_grid(tmp_path / "a.TextGrid") == awkward_grid()


def test_a_chronological_file_cut_short_is_refused(tmp_path, speech):
    path = tmp_path / "a.TextGrid"
    call(speech.textgrid, "Save as chronological text file", str(path))
    lines = path.read_bytes().rstrip().splitlines(keepends=True)
    for count in [*range(5, 20), *range(len(lines) - 12, len(lines))]:
        path.write_bytes(b"".join(lines[:count]))
        with pytest.raises(CaptError, match="truncated"):
            read_grid(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_encodings_are_read_and_utf8_is_written(tmp_path, encoding):
    path = tmp_path / "a.TextGrid"
    path.write_bytes((TIER + '1\n0\n1\n"tête"\n').replace("\n", "\r\n").encode(encoding))
    write_grid(read_grid(path), path)
    assert 'text = "tête"' in path.read_text("utf-8")


@pytest.mark.parametrize(("encoding", "label"), [("cp1252", "don’t"), ("cp1251", "говорить")])
def test_decoding_does_not_follow_praats_preferences(tmp_path, encoding, label):
    (tmp_path / "a.TextGrid").write_bytes(f'{TIER}1\n0\n1\n"{label}"\n'.encode(encoding))
    call("Text reading preferences", "try UTF-8, then MacRoman")
    try:
        assert read_grid(tmp_path / "a.TextGrid").tiers[0].intervals[0].label == label
    finally:
        call("Text reading preferences", "try UTF-8, then ISO Latin-1")


def test_the_layout_is_praats(tmp_path):
    praat_grid = call("Create TextGrid", 0, 1.5, "words bell", "bell")
    call(praat_grid, "Insert point", 2, 0.25, "ding")
    praat_grid.save(str(tmp_path / "a.TextGrid"))
    assert grid_bytes(read_grid(praat_grid)).decode() == (tmp_path / "a.TextGrid").read_text()


def test_objects_keep_every_label_and_are_not_modified():
    praat_grid, tgt_grid = to_parselmouth(awkward_grid()), to_tgt(awkward_grid())
    original = praat_grid.copy()
    assert read_grid(praat_grid) == read_grid(tgt_grid) == awkward_grid()
    assert praat_grid == original
    assert [interval.text for interval in tgt_grid.tiers[0]] == AWKWARD


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "tiers? <absent>\n", "has no tiers"),
        (HEADER + "<Absent>", "has no tiers"),
        ("ooBinaryFile\x08TextGrid" + "\0" * 17, "has no tiers"),
        (TIER + '3\n0 0.5 "K"\n0.5 0.7 "sp"\n0.5 1 "AE1"\n', "drop the label 'AE1'"),
        (TIER + '1\n0 0.5 "K"\n0.5 1 "AE1"\n', "drop the label 'AE1'"),
        (TIER + '2000000000\n0 1 "K"\n', "truncated"),
        (TIER + '1\n0 --undefined-- "K"\n', "undefined time"),
        (HEADER.replace("TextGrid", "PitchTier") + "0\n", "other than a TextGrid"),
        ("the cat sat", "not a TextGrid"),
        ("", "is empty"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_bad_files_name_their_cause(tmp_path, text, cause, encoding):
    is_text = text.startswith("File")
    (tmp_path / "a.TextGrid").write_bytes(text.encode(encoding if is_text else "ascii"))
    with pytest.raises(CaptError, match=rf"a\.TextGrid.*{cause}"):
        read_grid(tmp_path / "a.TextGrid")


@pytest.mark.parametrize("label", ["AE1", ""])
@pytest.mark.parametrize("form", ["short", "long", "tgt"])
def test_a_zero_length_interval_is_dropped_and_noted(tmp_path, form, label):
    kept = Interval(0, 0.5, "K"), Interval(0.5, 1, label)
    instant = Interval(0.5, 0.5, "sp")
    grid = Grid(0, 1, (Tier("phones", 0, 1, (kept[0], instant, instant, kept[1])),))
    source = tmp_path / "a.TextGrid"
    if form == "short":
        source.write_text(TIER + f'4\n0 0.5 "K" ! 1\n0.5 0.5 "sp"\n0.5 0.5 "sp"\n0.5 1 "{label}"\n')
    elif form == "long":
        write_grid(grid, source)
    else:
        source = to_tgt(Grid(0, 1, (Tier("phones", 0, 1, (kept[0], instant, kept[1])),)))
    read = read_grid(source)
    assert read.tiers[0].intervals == kept
    assert read.dropped[0].start == 0.5
    assert (
        f'"{read.tiers[0].name}": the zero-length interval "sp" at 0.5 s' in read.dropped[0].reason
    )


def test_too_many_intervals_are_refused(tmp_path, monkeypatch):
    write_grid(awkward_grid(), tmp_path / "a.TextGrid")
    monkeypatch.setattr(reading, "MAX_INTERVALS", 10)
    with pytest.raises(CaptError, match="limit"):
        read_grid(tmp_path / "a.TextGrid")


def test_bad_objects_are_refused():
    grid = tgt.TextGrid()
    with pytest.raises(CaptError, match="no tiers"):
        read_grid(grid)
    with pytest.raises(UsageError, match="Sound is not a TextGrid"):
        read_grid(parselmouth.Sound([0.0]))


@seeded
@given(st.lists(st.tuples(st.floats(-1, 3), st.floats(0, 1))))
def test_a_new_tier_is_always_valid(spans):
    tier = Grid(0, 2).new_tier("t", [Interval(start, start + span, "x") for start, span in spans])
    starts, ends = zip(*((item.start, item.end) for item in tier.intervals), strict=True)
    assert (0, *ends) == (*starts, 2)
    assert all(item.duration > 1e-7 for item in tier.intervals)


def test_tiers_are_replaced_and_removed_by_index():
    grid = awkward_grid()
    changed = grid.replaced(1, grid.new_tier("new", [])).without(0)
    assert [tier.name for tier in changed.tiers] == ["new", "tones"]


def test_public_grids_come_back_as_praat_reads_them(shared_data, tmp_path):
    refused = set()
    for path in (shared_data / "textgrids").rglob("*.TextGrid"):
        try:
            (tmp_path / "out").write_bytes(grid_bytes(grid := read_grid(path)))
        except CaptError:
            refused.add(path.stem)
        else:
            is_same = parselmouth.read(str(tmp_path / "out")) == parselmouth.read(str(path))
            assert is_same != bool(grid.dropped), path
    unreadable = {"tiers_absent", "truncated", "fail-space-dot-digit"}
    assert refused == unreadable | {"hard-to-parse", "okay-percents"}
