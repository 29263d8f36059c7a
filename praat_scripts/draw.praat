# Draws a figure of the selected sounds and TextGrids, or of a results folder.

form CAPT draw a figure
    optionmenu Figure 1
        option Vowels
        option VOT
        option Pitch
    folder Results_folder_(if_no_pair_is_selected)
    sentence Speakers_(empty_=_all)
    sentence Overlay_by_(speaker,_group...)
    sentence Panels_by_(session,_a_tier...)
    boolean Native_speakers 0
    comment Vowels:
    optionmenu Scale 1
        option Hz
        option Bark
        option Lobanov
        option Nearey
    optionmenu Show 1
        option means and ellipses
        option means
        option tokens
        option tokens, means and ellipses
        option trajectories
    sentence Vowels_(empty_=_all_stressed)
    comment Pitch:
    sentence Recordings_(empty_=_all)
    natural Utterance 1
    outfile Save_as_(PDF_and_PNG)
    boolean Erase_the_picture_first 1
endform

include procedures/picture.praat

@beginPicture: "draw", erase_the_picture_first
@field: "figure", figure$
@field: "results_folder", results_folder$
@field: "speakers", speakers$
@field: "overlay_by", overlay_by$
@field: "panels_by", panels_by$
@field: "native_speakers", string$ (native_speakers)
@field: "scale", scale$
@field: "show", show$
@field: "vowels", vowels$
@field: "recordings", recordings$
@field: "utterance", string$ (utterance)
@field: "save_as", save_as$
if numberOfSelected ("TextGrid") and numberOfSelected ("Sound") + numberOfSelected ("LongSound")
    @attachObjects
endif
@drawPicture
