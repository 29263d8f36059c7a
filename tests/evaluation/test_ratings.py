import pytest

from praat_capt.errors import UsageError
from praat_capt.intervals import Interval
from praat_capt.research.evaluation.ratings import Ratings
from praat_capt.research.evaluation.tokens import Token

TOKENS = [
    Token("class/Ana", "007", Interval(0, 1)),
    Token("class/bo", "Bo", Interval(0, 1)),
    Token("class/unrated", "x", Interval(0, 1)),
]


def values(tmp_path, text, tokens=TOKENS, encoding="utf-8"):
    path = tmp_path / "ratings.csv"
    path.write_text(text, encoding)
    return [cell and cell[1] for cell in Ratings.read(path).cells(tokens, "rating")]


@pytest.mark.parametrize(
    "text",
    [
        "file,score\nclass/Ana,3.5\nclass/bo,6\n",
        "File;Score\r\nclass\\ana.WAV;3,5\r\nclass\\bo.wav;6\r\nunrated;NA\r\n",
        "Ratings, spring\n\nfile,score\nAna,3.5\nbo,6\n",
        "speaker,group,score\n7,L2,3.5\nbo,L2,6\nx,L2,\n",
        "speaker,remarks,score\n007,shy,3.5\nBo,,6\n",
        "speaker,rater,score\n007,a,3\n007,b,4\nBo,a,6\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_tables_as_people_save_them_give_the_same_ratings(tmp_path, text, encoding):
    assert values(tmp_path, text, encoding=encoding) == [3.5, 6, None]


def test_named_levels_are_kept(tmp_path):
    assert values(tmp_path, "speaker,cefr\n007,B2\nBo,A1\n") == ["B2", "A1", None]


def test_a_bare_name_does_not_rate_two_files(tmp_path):
    tokens = [Token(f"{who}/1", who, Interval(0, 1)) for who in "ab"]
    assert values(tmp_path, "file,score\n1,2\nb/1,5\n", tokens) == [None, 5]


def test_two_speakers_of_one_file_have_a_row_each(tmp_path):
    tokens = [Token("talk", who, Interval(0, 1)) for who in "ab"]
    assert values(tmp_path, "file,speaker,score\ntalk,a,2\ntalk,b,5\n", tokens) == [2, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,score\nAna,3\n", "no header row"),
        ("speaker\nBo\n", "has no ratings"),
        ("speaker,score\nCy,3\n", "names like 007"),
        ("speaker,score\nBo,3\n007,good\n", 'line 3: the score "good" is not a plain number'),
        ('speaker,score\nBo,"1,200"\n', "line 2"),
        ("speaker;score\nBo;3,5\n007;1.200\n", "line 3"),
        ("speaker,cefr\nBo,A1\nBo,B1\n", "line 3.*contradicts"),
    ],
)
def test_a_table_that_cannot_be_used_names_the_cause(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        values(tmp_path, text)
