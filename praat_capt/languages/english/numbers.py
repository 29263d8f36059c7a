"""The ways in which a number that is typed in digits is read aloud."""

import re

NUMBER = re.compile(
    r"""
    (?P<minus>(?<![^\s(])[-−])?
    (?:(?P<currency>[$£€¥])\ ?)?
    (?:
        (?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?![0-9])
      | (?<![0-9/])(?P<numerator>[0-9])[/⁄](?P<denominator>[2-9]|10)(?![0-9/])
      | (?:(?P<whole>[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)|(?<![\w.])(?=\.[0-9]))
        (?:\.(?P<decimals>[0-9]+))?
        (?:(?P<ordinal>st|nd|rd|th)\b|(?P<plural>'?s)\b)?
    )
    (?(currency)(?:\ ?(?P<scale>thousand|million|billion|trillion|k|m|bn)\b)?)
    """,
    re.VERBOSE | re.IGNORECASE,
)

_DIGITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_CURRENCIES = {
    "$": ("dollar", "dollars", "cents"),
    "£": ("pound", "pounds", "pence"),
    "€": ("euro", "euros", "cents"),
    "¥": ("yen", "yen", "sen"),
}
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_FRACTIONS = {2: ("half", "halves"), 4: ("quarter", "quarters")}
_MOST_DIGITS = 15
"""Nobody reads a longer number as a quantity."""


def readings(number: re.Match[str]) -> list[str]:
    """Phrases for a match of NUMBER, the likeliest first."""
    if number["hour"]:
        phrases = _clock(int(number["hour"]), int(number["minute"]))
    elif number["numerator"]:
        phrases = _fraction(int(number["numerator"]), int(number["denominator"]))
    else:
        whole = (number["whole"] or "").replace(",", "")
        phrases = _decimal(whole, number["decimals"]) if number["decimals"] else _whole(whole)
        if number["currency"]:
            phrases = _money(number, whole, phrases)
        elif number["ordinal"]:
            phrases = _ordinals(whole) or phrases
        elif number["plural"]:
            phrases = [_plural(phrase) for phrase in phrases]
        elif not number["decimals"] and whole in map(str, range(1, 32)):
            phrases += _ordinals(whole)  # a date: "May 5"
    if number["minus"]:
        phrases = [sign + phrase for phrase in phrases for sign in ("minus ", "negative ", "")]
    return list(dict.fromkeys(phrases))


def roman_readings(numeral: str) -> list[str]:
    """Phrases for "VIII" and the like, up to XXXIX; none for any other word."""
    if len(numeral) < 2 or not re.fullmatch("X{0,3}(IX|IV|V?I{0,3})", numeral):
        return []
    value = sum({"I": 1, "V": 5, "X": 10}[letter] for letter in numeral)
    value -= 2 * numeral.endswith(("IX", "IV"))
    return [_say(value), _say(value, "ordinal"), "the " + _say(value, "ordinal")]


def _say(value: int, form: str = "cardinal") -> str:
    from num2words import num2words

    return re.sub("[-, ]+", " ", num2words(value, to=form))


def _whole(digits: str) -> list[str]:
    if len(digits) > _MOST_DIGITS:
        return _one_by_one(digits)
    value = int(digits)
    cardinal = _say(value)
    phrases = [cardinal.replace(" and ", " "), cardinal]
    phrases += [re.sub(r"^one (?=hundred|thousand|\w+illion)", "a ", text) for text in phrases]
    if 100 < value < 10000 and value % 1000:
        phrases.append(_in_pairs(value))  # years and room numbers
    return phrases + _one_by_one(digits)


def _one_by_one(digits: str) -> list[str]:
    phrase = " ".join(_DIGITS[int(digit)] for digit in digits)
    return [phrase, phrase.replace("zero", "oh")]


def _in_pairs(value: int) -> str:
    high, low = divmod(value, 100)
    rest = _say(low) if low > 9 else f"oh {_say(low)}" if low else "hundred"
    return f"{_say(high)} {rest}"


def _decimal(whole: str, decimals: str) -> list[str]:
    starts = _whole(whole)[:2] if whole.strip("0") else ["zero", "", "oh", "nought"]
    ends = _one_by_one(decimals) + (_whole(decimals)[:1] if len(decimals) == 2 else [])
    return [f"{start} point {end}".strip() for start in starts for end in ends]


def _ordinals(digits: str) -> list[str]:
    if len(digits) > _MOST_DIGITS:
        return []
    ordinal = _say(int(digits), "ordinal")
    return [ordinal, ordinal.replace(" and ", " "), ordinal.removeprefix("one "), f"the {ordinal}"]


def _plural(phrase: str) -> str:
    return re.sub("xs$", "xes", re.sub("ys$", "ies", phrase + "s"))


def _clock(hour: int, minute: int) -> list[str]:
    hours = [_say(hour), _say(hour % 12 or 12)]
    if not minute:
        return [said + ending for said in hours for ending in (" o'clock", "")]
    parts = {15: "quarter", 30: "half"}
    return [
        *(f"{said} {'oh ' * (minute < 10)}{_say(minute)}" for said in hours),
        f"{parts.get(minute) or _say(minute)} past {hours[1]}",
        f"{parts.get(60 - minute) or _say(abs(60 - minute))} to {_say(hour % 12 + 1)}",
    ]


def _fraction(numerator: int, denominator: int) -> list[str]:
    ordinal = _say(denominator, "ordinal")
    one, many = _FRACTIONS.get(denominator, (ordinal, ordinal + "s"))
    above, below = _say(numerator), _say(denominator)
    named = [f"one {one}", f"a {one}", one] if numerator == 1 else [f"{above} {many}"]
    return [*named, *(f"and {name}" for name in named), f"{above} {below}"]


def _money(number: re.Match[str], whole: str, amounts: list[str]) -> list[str]:
    one, many, cents = _CURRENCIES[number["currency"]]
    if number["scale"]:
        scale = number["scale"].lower()
        return [f"{amount} {_SCALES.get(scale, scale)} {many}" for amount in amounts]
    decimals = number["decimals"] or "00"
    if len(decimals) != 2:
        return [f"{amount} {many}" for amount in amounts]
    unit, counts, change = one if whole == "1" else many, _whole(whole or "0"), _say(int(decimals))
    if decimals == "00":
        return [f"{count} {unit}" for count in counts]
    forms = [f"{unit} and {change} {cents}", f"{unit} {change} {cents}", f"{unit} {change}", change]
    only_change = [] if whole.strip("0") else [f"{change} {cents}"]
    return only_change + [f"{count} {form}" for count in counts[:2] for form in forms]
