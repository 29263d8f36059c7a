"""Messages name files and options, where a user of the menus sees objects and fields."""

import re
import sys

_FIELDS = {
    "any --language but": "any language but",
    "--phone-tier or --word-tier": "the Phone tier or Word tier field of CAPT annotate",
    "--phone-tier": "the Phone tier field of CAPT annotate",
    "--word-tier": "the Word tier field of CAPT annotate",
    "--label-tier": "the Label tier field",
    "--language": "the form's Language field",
    "--overwrite": "the form's Start afresh box",
    "folder with -o": "folder in the Results folder field",
    "--textgrids": "the Results folder",
    "give --speakers, --speaker-from-folder or --speaker-pattern": "set the Speakers field",
    "Try fewer --jobs, or cut": "Cut",
}


def in_praat_terms(text: str) -> str:
    for option, field in _FIELDS.items():
        text = text.replace(option, field)
    if left := dict.fromkeys(re.findall(r"(?<= )--[a-z][a-z-]+", text)):
        text += (
            f"\nThe forms have no field for {' or '.join(left)}. For that, use a terminal:\n"
            f'"{sys.executable}" -m praat_capt --help'
        )
    return text
