# Annotates the selected sounds, which have no TextGrid.

form CAPT annotate a sound
    text What_was_said_(type_or_paste_it,_in_English)
    comment If empty, the phones are recognised, and there is no advice.
    boolean All_sounds_are_one_speaker 0
endform

include procedures/objects.praat

@locate
@begin: "objects", "annotate_sound"
@field: "what_was_said", what_was_said$
@field: "all_sounds_are_one_speaker", string$ (all_sounds_are_one_speaker)
@attachObjects
@run
