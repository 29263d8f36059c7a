import subprocess
import sys

import pytest

from praat_capt.errors import UsageError
from praat_capt.languages import English, language_of
from praat_capt.tasks.table import TASKS


@pytest.mark.parametrize("code", ["en", "EN", "eng", "en-GB", "en_US"])
def test_english_has_several_codes(code):
    assert language_of(code) == English(code)


@pytest.mark.parametrize("code", ["es", "und", "enm", "zh-Hant-TW"])
def test_any_other_code_is_another_language(code):
    assert not isinstance(language_of(code), English)


@pytest.mark.parametrize("code", ["English", "", "e", "en GB"])
def test_a_name_is_no_code(code):
    with pytest.raises(UsageError, match="is no code"):
        language_of(code)


def test_only_english_has_numbers_pronunciations_and_every_model():
    english, spanish = language_of("en"), language_of("es")
    assert (english.spelt_out("21"), spanish.spelt_out("21")) == (["twenty", "one"], ["21"])
    assert (english.look_up("Sun!"), spanish.look_up("sun")) == ((("S", "AH1", "N"),), ())
    assert (english.symbol("IY"), spanish.symbol("IY")) == ("i", "IY")
    assert all(map(english.has_model, TASKS))
    assert list(filter(spanish.has_model, TASKS)) == ["aspiration"]


def test_importing_it_loads_neither_numpy_nor_praat():
    script = "import sys, praat_capt.languages; print({'numpy', 'parselmouth'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
