import pytest

from praat_capt.errors import UsageError
from praat_capt.languages import English, language_of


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
