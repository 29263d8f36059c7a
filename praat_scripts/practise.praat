# Records a sentence from the microphone, and shows its scores and what to work on.

form CAPT practise a sentence
    text Sentence Please pick up the blue cup and keep it.
    comment Click Apply, and read the sentence aloud at once.
    comment The scores appear in the Info window. Apply again to try again.
    positive Recording_time_(s) 5
endform

include procedures/bridge.praat
include procedures/microphone.praat

@record: recording_time, "practice"
@begin: "objects", "practise"
@field: "sentence", sentence$
@field: "recording_time", string$ (recording_time)
@attach: record.sound
@run
