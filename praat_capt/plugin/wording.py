"""Messages name options, where a user of the menus sees fields."""

import sys
from collections.abc import Sequence

_FIELDS = {
    "any --language": "any language",
    "--phone-tier or --word-tier": "the Phone tier or Word tier field of CAPT annotate",
    "--phone-tier": "the Phone tier field of CAPT annotate",
    "--word-tier": "the Word tier field of CAPT annotate",
    "--label-tier": "the Label tier field",
    "--language": "the form's Language field",
    "--dictionary": "the Dictionary field of CAPT annotate speech",
    "--transcribe": "the Transcribe box",
    "--whisper-model": "the Whisper model field",
    "--overwrite": "the form's Start afresh box",
    "-o": "the Results folder or Experiment name field",
    "--textgrids": "the Results folder",
    "--speaker-pattern": "the choice in the Speakers field",
    "give --speakers, --speaker-from-folder or --speaker-pattern": "set the Speakers field",
    "your own --model": "an Own model",
    "Try fewer --jobs, or cut": "Cut",
}


def in_praat_terms(parts: Sequence[str]) -> str:
    """`parts` are those of a `Message`."""
    text = "".join(_FIELDS.get(part, part) if n % 2 else part for n, part in enumerate(parts))
    if left := [option for option in parts[1::2] if option not in _FIELDS]:
        text += (
            f"\nThe forms have no field for {' or '.join(left)}. For that, use a terminal:\n"
            f'"{sys.executable}" -m praat_capt --help'
        )
    return text[:1].upper() + text[1:] if not parts[0] else text
