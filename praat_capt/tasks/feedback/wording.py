"""Each kind of error in words: briefly and in IPA for the tier, and as advice without IPA."""

from praat_capt.tasks.feedback.tips import Fault, capitalised, quoted, shipped_tips, symbol


def replaced(word: str, target: str, heard: str) -> tuple[str, str]:
    """The tier's point and the advice, as from each function here."""
    advice = _advice(word, Fault("replaced", target, heard))
    return f"{symbol(target)} sounded like {symbol(heard)}", advice


def omitted(word: str, target: str) -> tuple[str, str]:
    return f"{symbol(target)} was left out", _advice(word, Fault("omitted", target))


def added(word: str, heard: str) -> tuple[str, str]:
    return f"{symbol(heard)} was added", _advice(word, Fault("added", heard=heard))


def aspiration(word: str, target: str, is_wanted: bool, vot_ms: float | None) -> tuple[str, str]:
    vot = "" if vot_ms is None else f" ({vot_ms:.0f} ms)"
    point = "needs aspiration" if is_wanted else "should not be aspirated"
    advice = _advice(word, Fault("aspirated" if is_wanted else "unaspirated", target))
    return f"{symbol(target)} {point}{vot}", advice


def stress(word: str, expected: int, heard: int) -> tuple[str, str]:
    advice = f"{_advice(word, Fault('stress'))} Stress syllable {expected}, not {heard}."
    return f"stress syllable {expected}, not {heard}", advice


def unclear() -> tuple[str, str]:
    return "hard to recognise: say the whole word again", _advice("", Fault("unclear"))


def _advice(word: str, fault: Fault) -> str:
    tips = shipped_tips()
    text = quoted(f"{tips.what(fault)}. {tips.how(fault)}").strip()
    return f'In "{word}", {text}' if word else capitalised(text)
