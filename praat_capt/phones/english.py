"""The phones of English, named in ARPAbet with AX for schwa, and their IPA symbols."""

from praat_capt.phones import ipa


def table(text: str) -> dict[str, str]:
    """A mapping written as `key=value key=value`."""
    return dict(pair.rsplit("=", 1) for pair in text.split())


_VOWELS = table(
    "IY=i IH=ɪ EY=eɪ EH=ɛ AE=æ AA=ɑ AO=ɔ OW=oʊ UH=ʊ UW=u AH=ʌ ER=ɝ AY=aɪ AW=aʊ OY=ɔɪ AX=ə"
)
_CONSONANTS = table(
    "P=p B=b T=t D=d K=k G=ɡ CH=tʃ JH=dʒ F=f V=v TH=θ DH=ð S=s Z=z SH=ʃ ZH=ʒ HH=h "
    "M=m N=n NG=ŋ L=l R=ɹ W=w Y=j"
)
IPA = _VOWELS | _CONSONANTS
VOWELS = tuple(_VOWELS)
CONSONANTS = tuple(_CONSONANTS)
THESIS_VOWELS = ("IY", "IH", "EH", "AE", "AA", "AH", "AX", "AO", "UH", "UW")
"""The ten of Vicario (2020)."""
HILLENBRAND_VOWELS = VOWELS[:12]
EXTRA_IPA = table("DX=ɾ X=x")
"""Learners' consonants: a tap or trill, and a fricative at the back of the mouth."""
NOTHING = "∅"
"""What is heard where a sound was left out."""
STOPS = ("P", "B", "T", "D", "K", "G")
SONORANTS = ("M", "N", "NG", "L", "R", "W", "Y")
ALIKE_PHONES = tuple(
    tuple(group.split())
    for group in """
    IY IH EY Y, EY EH AE AY, AE AA AH AO AW AY, AO OW UH UW OY W L, AX AH IH ER UH, ER R L,
    P B T D K G, T D CH JH S Z SH ZH TH DH, F V W TH B, M N NG, N L, HH K F
    """.split(",")  # noqa: SIM905
)
"""Groups within which learners substitute one phone for another."""

# Allophones and other accents. Where a symbol stands for several phones, the likeliest is first
# and the dictionary decides. The Montreal Forced Aligner writes /θ/ and /ð/ as dental stops.
_VARIANTS = table(
    """
    e=EH,EY eː=EY,EH a=AE,AA aː=AA o=OW,AO oː=AO,OW ɒ=AA,AO ɐ=AH ɐː=AA ɜ=ER ɚ=ER ɵ=UH
    ᵻ=IH ɨ=IH ᵿ=UH ʉ=UW ɘ=AX ə˞=ER ɜ˞=ER əː=ER əɹ=ER ər=ER
    ej=EY ei=EY ɛɪ=EY æɪ=EY aj=AY ai=AY ɑɪ=AY ʌɪ=AY ɑe=AY aw=AW au=AW ɑʊ=AW æʊ=AW æɔ=AW ʌʊ=AW
    ɔj=OY ɔi=OY oɪ=OY oi=OY oj=OY ow=OW ou=OW əʊ=OW əw=OW əu=OW əʉ=OW ij=IY uw=UW ʉw=UW
    ɪə=IH,IY iə=IY,IH eə=EH ɛə=EH ʊə=UH uə=UH ɔə=AO aɪə=AY aɪɚ=AY aʊə=AW əl=L
    ʈ=T ɖ=D ʔ=T ɾ=T,D,R ɾ̃=N c=K ɟ=G t̪=TH,T d̪=DH,D ɫ=L ɭ=L ʎ=L r=R ɻ=R ɱ=M ɲ=N ʍ=W ç=HH ɦ=HH ʋ=V
    """
)
_PHONES = {symbol: phone for phone, symbol in IPA.items()} | _VARIANTS
_MEANINGFUL_MARKS = ("\u032a", "\u0303", "˞", "ː")  # dental, nasal, r-coloured, long


def to_ipa(phone: str) -> str:
    """The IPA symbol of an ARPAbet phone. Any other label comes back as it is."""
    return IPA.get(phone) or EXTRA_IPA.get(phone, phone)


def unstressed(phone: str) -> str:
    """A dictionary's phone without its stress digit."""
    return "AX" if phone == "AH0" else phone.rstrip("012")


def phones_of(symbol: str) -> tuple[str, ...]:
    """The English phones that a tidy IPA symbol can stand for."""
    letters = ipa.letters_of(symbol) or ""
    marked = [letters + mark for mark in _MEANINGFUL_MARKS if mark in symbol]
    for key in (*marked, letters, letters.removesuffix("ɹ").removesuffix("r")):
        if key in _PHONES:
            return tuple(_PHONES[key].split(","))
    return ()
