"""How likely a learner of English is to say one sound for another, before anything is heard."""

from praat_capt.languages.norms import Norm
from praat_capt.phones.english import NOTHING, table

# Well known from some large first language, after Swan and Smith (2001).
_COMMON = table(
    """
    P=B,F B=P,V T=D,CH D=T,DH K=G G=K,X CH=SH,JH JH=CH,ZH,Y,Z F=P,HH V=B,F,W TH=S,T,F DH=D,Z,T,S
    S=SH,Z,TH Z=S,JH SH=S,CH ZH=SH,JH,Z HH=X,F M=N N=NG,L NG=N L=R,N R=L,DX,X,W W=V Y=JH
    IY=IH IH=IY EY=EH,IY EH=AE,EY,IH AE=EH,AA,AH AA=OW,AH,AE AO=OW,AH OW=AO,AA UH=UW UW=UH
    AH=AA,AO,AE,UH,OW ER=AO,EH,AA AY=AA,IH,IY,EY AW=AA,AO,OW OY=AO AX=OW,AO,AA,UW
    """
)

_FREQUENT = table(
    """
    P=B V=W,B,F TH=S,T,F DH=D,Z,T,S Z=S HH=X R=DX,X,L W=V
    IY=IH IH=IY EY=EH AE=EH,AA OW=AO UH=UW AH=AA
    """
)
"""Those that many first languages share."""
_DEVOICED = table("B=P D=T G=K JH=CH V=F Z=S")

_COMMON_RATE, _OTHER_RATE = 0.05, 0.0015
_VARIANT = 0.15
_COMMON_ERROR = 0.06
_OTHER_ERROR = 0.003


def is_common(norm: Norm, said: str) -> bool:
    is_dropped = said == NOTHING and (norm.is_final or norm.target == "HH")
    return is_dropped or said in norm.elsewhere or said in _COMMON.get(norm.target, "").split(",")


def prior_odds(norm: Norm, said: str) -> float:
    """Against the target's 1."""
    if said == norm.target:
        return 1.0
    if said in norm.right:
        return _VARIANT
    return _COMMON_ERROR if is_common(norm, said) else _OTHER_ERROR


def usual_rate(is_well_known: bool) -> float:
    """How often a middling learner makes one error, where they could."""
    return _COMMON_RATE if is_well_known else _OTHER_RATE


def is_frequent(norm: Norm, said: str) -> bool:
    return said in _FREQUENT.get(norm.target, "").split(",")


def is_final_devoicing(norm: Norm, said: str) -> bool:
    return norm.is_final and _DEVOICED.get(norm.target) == said
