"""Common Voice's published layout: other languages, as eSpeak reads them."""

import re
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from praat_capt.phones.english import table
from recipes.corpora.manifest import CorpusRecording, CorpusWord
from recipes.corpora.voices import common_voice_recording, common_voice_rows

LANGUAGES = "es it de pl cs ca pt ru el eu fi et hu tr ro id nl fr cy sl lt lv sv-SE ka"
"""Those whose spelling tells eSpeak their sounds."""

# The classes that each sound may count as. It is aligned as the first.
SOUNDS = table(
    """
    i=IY ɪ=IH|IY e=EY|EH|IH ɛ=EH|EY æ=AE|EH a=AA|AE|AH ɑ=AA|AH ɐ=AH|AX|AA ʌ=AH|AX|AA ɔ=AO|OW
    o=OW|AO u=UW ʊ=UH|UW ə=AX|AH|IH|EH ɜ=AX|AH ɨ=IH|AX|IY ɯ=IH|AX|UH y=UW|IY|IH ʉ=UW
    ø=UH|ER|AX|IH œ=UH|ER|AX|AH ɵ=UH|AX aɪ=AY ai=AY aʊ=AW au=AW eɪ=EY ei=EY oɪ=OY oi=OY ɔø=OY
    oʊ=OW ou=OW p=P b=B t=T d=D k=K q=K ɡ=G c=K|T|CH ɟ=G|D|JH tʃ=CH tɕ=CH dʒ=JH dʑ=JH f=F v=V
    ʋ=V|W β=V|B|W θ=TH|S ð=DH ɣ=G|X s=S z=Z ʃ=SH ʂ=SH ɕ=SH ʒ=ZH ʑ=ZH ʝ=Y|JH|ZH h=HH x=X ç=X|HH|SH
    ʁ=X ʀ=X ɬ=SH|TH|X m=M n=N ɲ=N ŋ=NG|N l=L ɭ=L ɫ=L ʎ=L|Y r=DX ɾ=DX ɹ=DX|R w=W j=Y
    """
)
_EXCEPTIONS = {
    "de": table("r=X|DX ɾ=X|DX|AX|AH z=Z|S"),
    "nl": table("r=DX|X|R ɣ=X v=V|F z=Z|S"),
    "sv": table("r=DX|R|X"),
    "es": table("x=X|HH"),
    "pt": table("ʁ=X|HH|DX ʃ=SH|S ʒ=ZH|Z t=T|CH d=D|JH ɹ=DX|R|X|HH"),
    "eu": table("s=S|SH"),
    "el": table("s=S|SH"),
    "et": table("b=P|B d=T|D ɡ=K|G"),
}
_SYMBOL = re.compile("|".join(sorted(SOUNDS, key=len, reverse=True)))


def other_language(folder: Path) -> Iterator[CorpusRecording]:
    """Each phone's label names the classes that it may count as, such as `EH|EY`."""
    language = folder.name.partition("-")[0]
    sounds = SOUNDS | _EXCEPTIONS.get(language, {})
    for row in common_voice_rows(folder):
        command = ["espeak-ng", "-q", "--ipa", "--sep=_", "-v", language, "--stdin"]
        ipa = subprocess.check_output(command, input=row["sentence"], encoding="utf-8")
        if not re.search(r"[(?]", ipa):  # a word of another language, or an unknown sound
            read = ((word, [sounds[x] for x in _SYMBOL.findall(word)]) for word in ipa.split())
            words = [CorpusWord(word, phones) for word, phones in read if phones]
            split = {0: "validation", 1: "test"}.get(zlib.crc32(row["client_id"].encode()) % 10)
            recording = common_voice_recording(folder, row, language)
            yield replace(recording, corpus="other-languages", split=split or "train", words=words)
