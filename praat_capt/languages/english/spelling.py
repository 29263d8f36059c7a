"""Which letters of a word spell each of its sounds, for readers who know no IPA."""

import functools
import itertools
import re
from collections.abc import Iterator

from praat_capt.phones.dictionary import look_up
from praat_capt.phones.english import VOWELS, table, unstressed

Letters = tuple[int, int]
"""Where they start and end in the word."""

_SPELLINGS = table(
    """
    P=p,pp B=b,bb T=t,tt,ed,th D=d,dd,ed K=c,k,ck,ch,q,cc,x G=g,gg,gh,x CH=ch,tch,t,c
    JH=j,g,dg,d F=f,ff,ph,gh V=v,f TH=th DH=th S=s,ss,c,sc,x,z Z=z,zz,s,ss,x
    SH=sh,ti,ci,ssi,si,ss,s,ch,c,t,x ZH=s,si,g,z HH=h,wh M=m,mm,mb,mn N=n,nn,kn,gn NG=ng,n
    L=l,ll R=r,rr,wr W=w,wh,u,o Y=y,i,u
    IY=ee,ea,e,ie,ei,ey,y,i,eo IH=i,y,e,ui,ee,ea EY=a,ai,ay,ei,ey,ea,eigh,aigh EH=e,ea,ai,a,ie,ei,ay
    AE=a,au AA=o,a,al,ea AO=o,a,aw,au,ou,oa,oo,al,ough,augh OW=o,oa,ow,oe,ou,ough UH=oo,u,ou,oul
    UW=oo,u,o,ew,ue,ou,ui,oe,ough,eau,iew AH=u,o,ou,oo,oe ER=er,ir,ur,or,ar,ear,our,ure,re,urr,err
    AY=i,y,igh,ie,uy,eye,ye,eigh AW=ou,ow,ough OY=oi,oy AX=a,e,o,u,i,ou,ai
    """
)
_LONGEST_WORD = 40
_ONSET = re.compile(r"(ch|sh|th|ph|qu|[bcfgp][lr]|[dt]r|[^x])?$")


@functools.lru_cache(maxsize=4096)
def letters_of(word: str, phones: tuple[str, ...]) -> tuple[Letters | None, ...]:
    """Some of the word's phones will do, such as its vowels. None where no letter fits one."""
    text = word.lower()
    if max(len(text), len(phones)) > _LONGEST_WORD or len(text) != len(word):
        return (None,) * len(phones)

    @functools.cache
    def best(at: int, phone: int) -> tuple[float, tuple[Letters | None, ...]]:
        if phone == len(phones):
            return 0, ()
        ways = [
            (fit + best(span[1], phone + 1)[0], (span, *best(span[1], phone + 1)[1]))
            for span, fit in _fits(text, at, phones[phone])
        ]
        ways += [best(at + 1, phone)] if at < len(text) else []
        ways.append((best(at, phone + 1)[0], (None, *best(at, phone + 1)[1])))
        return max(ways, key=lambda way: way[0])

    return best(0, 0)[1]


def _fits(text: str, at: int, phone: str) -> Iterator[tuple[Letters, float]]:
    for spelling in _SPELLINGS.get(phone, "").split(","):
        if spelling and text.startswith(spelling, at):
            yield (at, at + len(spelling)), 2 + len(spelling)
    if phone in VOWELS and text.startswith(tuple("aeiouy"), at):
        yield (at, at + 1), 1.5
    # One letter may spell two sounds, as in "box", "use" and "one".
    is_shared = (
        at and text[at - 1] in "xuo" and text[at - 1] in _SPELLINGS.get(phone, "").split(",")
    )
    if is_shared:
        yield (at - 1, at), 1


def syllables_of(word: str) -> list[Letters]:
    """By the dictionary's commonest pronunciation. Empty for a word that it lacks."""
    phones = tuple(map(unstressed, next(iter(look_up(word)), ())))
    spelt = list(zip(phones, letters_of(word, phones), strict=True))
    starts: list[int] = []
    reached = last_vowel = 0
    for phone, letters in spelt:
        start, reached = letters or (reached, reached)
        if phone in VOWELS:
            onset = _ONSET.search(word.lower(), min(last_vowel, start), start)
            starts.append(onset.start() if onset and starts else 0)
            last_vowel = reached
    return list(itertools.pairwise([*starts, len(word)]))
