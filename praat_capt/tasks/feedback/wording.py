"""Each kind of error in words: briefly and in IPA for the tier, and as advice without IPA."""

from praat_capt.phones import to_ipa

# A sound's name, and how to make it.
_SOUNDS = {
    "IY": ('the vowel of "see"', "Spread your lips, keep your tongue high, and make it long."),
    "IH": ('the vowel of "sit"', "Relax your tongue and lips, and keep it short."),
    "EY": ('the vowel of "day"', 'Start as in "bed", and glide towards "see".'),
    "EH": ('the vowel of "bed"', "Open your mouth halfway, and keep it short and steady."),
    "AE": ('the vowel of "cat"', "Open your mouth wide, with your tongue forward."),
    "AA": ('the vowel of "father"', "Open your mouth wide, with your tongue low and back."),
    "AO": ('the vowel of "law"', "Round your lips a little, with your tongue low and back."),
    "OW": ('the vowel of "go"', "Round your lips more and more as you say it."),
    "UH": ('the vowel of "book"', "Round your lips loosely, and keep it short."),
    "UW": ('the vowel of "food"', "Round your lips tightly, and make it long."),
    "AH": ('the vowel of "cup"', "Keep it short, with your lips and tongue relaxed."),
    "ER": ('the vowel of "bird"', "Hold your tongue still in the middle of your mouth."),
    "AY": ('the vowel of "my"', 'Start with your mouth wide open, and glide towards "see".'),
    "AW": ('the vowel of "now"', "Start with your mouth wide open, then round your lips."),
    "OY": ('the vowel of "boy"', 'Start with round lips, and glide towards "see".'),
    "AX": ('the weak first vowel of "about"', "Keep it short and relaxed."),
    "P": ('the p of "pen"', "Close both lips, and open them without voice."),
    "B": ('the b of "bad"', "Close both lips fully, and use your voice."),
    "T": ('the t of "ten"', "Stop the air with your tongue behind your teeth, without voice."),
    "D": ('the d of "day"', "Stop the air with your tongue behind your teeth, with voice."),
    "K": ('the k of "key"', "Stop the air with the back of your tongue, without voice."),
    "G": ('the g of "go"', "Stop the air with the back of your tongue, with voice."),
    "CH": ('the ch of "chin"', "Stop the air as for t, and let it out as sh."),
    "JH": ('the j of "job"', "Stop the air as for d, and let it out with a buzz."),
    "F": ('the f of "fish"', "Blow between your top teeth and lower lip, without voice."),
    "V": ('the v of "van"', "Touch your top teeth to your lower lip, and make it buzz."),
    "TH": ('the th of "thin"', "Put your tongue between your teeth, and blow gently."),
    "DH": ('the th of "this"', "Put your tongue between your teeth, and make it buzz."),
    "S": ('the s of "sun"', "Hiss with the tip of your tongue behind your teeth."),
    "Z": ('the z of "zoo"', "Say s with your voice on, so that it buzzes."),
    "SH": ('the sh of "she"', "Pull your tongue back, round your lips, and let the air flow."),
    "ZH": ('the middle sound of "vision"', "Say sh with your voice on."),
    "HH": ('the h of "hat"', "Just breathe out, with nothing narrowing your mouth."),
    "M": ('the m of "man"', "Close your lips, and hum."),
    "N": ('the n of "no"', "Put the tip of your tongue behind your teeth, and hum."),
    "NG": ('the ng of "sing"', "Raise the back of your tongue, and hum."),
    "L": ('the l of "leg"', "Press the tip of your tongue just behind your top teeth."),
    "R": ('the r of "red"', "Pull your tongue back, and do not let its tip touch anything."),
    "W": ('the w of "we"', "Round your lips, and keep your teeth off them."),
    "Y": ('the y of "yes"', 'Start as in "see", with no friction.'),
    "DX": ("a tap of the tongue, or a rolled r", ""),
    "X": ("a scrape at the back of the mouth", ""),
}

UNCLEAR_WORD = (
    "hard to recognise: say the whole word again",
    "Several sounds were far from this word's. Listen to it, and say it again slowly.",
)


def symbol(phone: str) -> str:
    return f"/{to_ipa(phone)}/"


def replaced(word: str, target: str, heard: str) -> tuple[str, str]:
    """The tier's point and the advice, as from each function here."""
    advice = _in(word, f"{_name(target)} sounded like {_name(heard)}. {_how(target)}")
    return f"{symbol(target)} sounded like {symbol(heard)}", advice


def omitted(word: str, target: str) -> tuple[str, str]:
    advice = _in(word, f"{_name(target)} was left out. {_how(target)}")
    return f"{symbol(target)} was left out", advice


def added(word: str, heard: str) -> tuple[str, str]:
    advice = _in(word, f"you added {_name(heard)}. Say the word without it.")
    return f"{symbol(heard)} was added", advice


def aspiration(word: str, target: str, is_wanted: bool, vot_ms: float | None) -> tuple[str, str]:
    vot = "" if vot_ms is None else f" ({vot_ms:.0f} ms)"
    if is_wanted:
        advice = _in(word, f"{_name(target)} needs a puff of air before the vowel starts.")
        return f"{symbol(target)} needs aspiration{vot}", advice
    advice = _in(word, f"say the {target.lower()} sound with no puff of air after it.")
    return f"{symbol(target)} should not be aspirated{vot}", advice


def stress(word: str, expected: int, heard: int) -> tuple[str, str]:
    advice = f"you stressed syllable {heard}. Make syllable {expected} longer, louder and higher."
    return f"stress syllable {expected}, not {heard}", _in(word, advice)


def _in(word: str, text: str) -> str:
    return (f'In "{word}", {text}' if word else text[0].upper() + text[1:]).strip()


def _name(phone: str) -> str:
    return _SOUNDS[phone][0]


def _how(phone: str) -> str:
    return _SOUNDS[phone][1]
