"""ELAN's .eaf files. pympi-ling is not used, as it fails on those that name no schema."""

from pathlib import Path
from xml.etree import ElementTree

from praat_capt.intervals import Interval
from praat_capt.transcripts.tiers import TranscriptTier, of_speech
from praat_capt.transcripts.transcript import Transcript


def read_eaf(path: Path) -> Transcript:
    document = ElementTree.parse(path).getroot()
    origin = next((m.get("TIME_ORIGIN", 0) for m in document.iter("MEDIA_DESCRIPTOR")), 0)
    times = {
        slot.get("TIME_SLOT_ID"): (int(value) + int(origin)) / 1000
        for slot in document.iter("TIME_SLOT")
        if (value := slot.get("TIME_VALUE"))
    }
    annotations = {a.get("ANNOTATION_ID"): a for a in document.iterfind("TIER/ANNOTATION/*")}
    parents = {tier.attrib["TIER_ID"]: tier.get("PARENT_REF") for tier in document.iter("TIER")}

    def top(name: str) -> str:
        return top(parent) if (parent := parents[name]) else name

    def slots(annotation: ElementTree.Element) -> tuple[str, str]:
        if parent := annotation.get("ANNOTATION_REF"):
            return slots(annotations[parent])
        return annotation.attrib["TIME_SLOT_REF1"], annotation.attrib["TIME_SLOT_REF2"]

    def intervals(tier: ElementTree.Element) -> list[Interval]:
        found, start = [], 0.0
        for annotation in tier.iterfind("ANNOTATION/*"):
            first, last = slots(annotation)
            start = times.get(first, start)  # the parts of a subdivision may have no times
            label = annotation.findtext("ANNOTATION_VALUE", "")
            found.append(Interval(start, times.get(last, start), label))
        return found

    tiers = []
    for tier, (name, parent) in zip(document.iter("TIER"), parents.items(), strict=True):
        who = tier.get("PARTICIPANT", "")
        tiers.append(TranscriptTier(name, who, intervals(tier), top(parent) if parent else ""))
    return of_speech(tiers)
