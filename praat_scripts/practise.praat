# Records a sentence from the microphone, and shows its scores and what to work on.

form CAPT practise a sentence
    text Sentence Please pick up the blue cup and keep it.
    comment Click Apply, and read the sentence aloud at once.
    comment The scores appear in the Info window. Apply again to try again.
    positive Recording_time_(s) 5
endform

include procedures/bridge.praat

sound = nocheck Record Sound (fixed time): "Microphone", 1, 0.5, "48000", recording_time
if sound = undefined
    exitScript: "Praat could not record. Check that a microphone is connected and that Praat may use it, ",
    ... "or use New > Record mono Sound and then CAPT annotate.", newline$
endif
Rename: "practice"

@begin: "objects", "practise"
@field: "sentence", sentence$
@field: "recording_time", string$ (recording_time)
@attach: sound
@run
