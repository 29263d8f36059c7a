"""The ASCII phonetic alphabets, each as a way into IPA."""

import re

import parselmouth

from praat_capt.phones.english import IPA, table

# With the extra symbols of TIMIT and Buckeye.
ARPABET = IPA | table("AXR=ɚ AX-H=ə IX=ɨ UX=ʉ DX=ɾ Q=ʔ NX=ɾ̃ EL=l̩ EM=m̩ EN=n̩ ENG=ŋ̩ HV=ɦ H=h WH=ʍ")

_X_SAMPA = table(
    r"""
    A=ɑ B=β C=ç D=ð E=ɛ F=ɱ G=ɣ H=ɥ I=ɪ J=ɲ K=ɬ L=ʎ M=ɯ N=ŋ O=ɔ P=ʋ Q=ɒ R=ʁ S=ʃ T=θ U=ʊ V=ʌ W=ʍ
    X=χ Y=ʏ Z=ʒ @=ə {=æ }=ʉ 1=ɨ 2=ø 3=ɜ 4=ɾ 5=ɫ 6=ɐ 7=ɤ 8=ɵ 9=œ &=ɶ ?=ʔ "=ˈ %=ˌ ~=̃ ==̩ `=˞
    @`=ɚ 3`=ɝ r==ɝ t`=ʈ d`=ɖ n`=ɳ l`=ɭ s`=ʂ z`=ʐ r`=ɽ r\`=ɻ r\=ɹ h\=ɦ j\=ʝ l\=ɾ p\=ɸ s\=ɕ v\=ʋ
    x\=ɧ z\=ʑ B\=ʙ G\=ɢ H\=ħ I\=ᵻ J\=ɟ K\=ɮ L\=ʟ M\=ɰ N\=ɴ P\=r̝ Q\=r̝̊ R\=ʀ U\=ᵿ X\=ħ @\=ɘ 3\=ɞ
    ?\=ʕ :\=ˑ _h=ʰ _w=ʷ _j=ʲ _d=̪ _0=̥ _^=̯ _~=̃ _==̩ _>=ʼ _}=̚ _G=ˠ _?\=ˤ _t=̤ _k=̰ _v=̬ _a=̺ _m=̻
    b_<=ɓ d_<=ɗ g_<=ɠ J\_<=ʄ G\_<=ʛ d`_<=ᶑ p_<=ƥ t_<=ƭ k_<=ƙ O\=ʘ |\=ǀ !\=ǃ =\=ǂ |\|\=ǁ _=͡
    """
)
_X_SAMPA_SYMBOL = re.compile("|".join(map(re.escape, sorted(_X_SAMPA, key=len, reverse=True))))

# CELEX's one character per English phone.
DISC = {letter: letter for letter in "pbtdkgmnlfvszjxhwr"} | table(
    """
    N=ŋ T=θ D=ð S=ʃ Z=ʒ J=tʃ _=dʒ C=ŋ̩ F=m̩ H=n̩ P=l̩ R=ɹ I=ɪ E=ɛ {=æ V=ʌ Q=ɒ U=ʊ @=ə i=iː #=ɑː $=ɔː
    u=uː 3=ɜː 1=eɪ 2=aɪ 4=ɔɪ 5=əʊ 6=aʊ 7=ɪə 8=ɛə 9=ʊə c=æ̃ q=ɑ̃ː 0=æ̃ː ~=ɒ̃ː
    """
)

_PINYIN_INITIALS = {letter: letter for letter in "mfnlsw"} | table(
    "b=p p=pʰ d=t t=tʰ g=k k=kʰ z=ts c=tsʰ zh=ʈʂ ch=ʈʂʰ j=tɕ q=tɕʰ x=ɕ sh=ʂ r=ʐ rr=ɻ h=x y=j"
)


def from_x_sampa(label: str) -> str:
    return _X_SAMPA_SYMBOL.sub(lambda found: _X_SAMPA[found[0]], label)


def from_pinyin(label: str) -> str:
    """An initial, or a final with its tone number. Of a final, only that it is a vowel matters."""
    if re.fullmatch("[aeiouvü][a-z]*[1-5]", label):
        return label[:-1].replace("v", "y")
    return _PINYIN_INITIALS.get(label, "")


def from_trigraphs(label: str) -> str:
    return _converted("backslashTrigraphsToUnicode$", label)


def to_trigraphs(symbol: str) -> str:
    return _converted("unicodeToBackslashTrigraphs$", symbol)


def _converted(function: str, text: str) -> str:
    script = f"form Convert\nsentence text\nendform\nconverted$ = {function}(text$)"
    return parselmouth.praat.run(script, text, return_variables=True)[1]["converted$"]
