# Sends the fields that annotate.praat and refine.praat share, and runs the command.

@field: "vowels", string$ (vowels)
@field: "aspiration", string$ (aspiration)
@field: "proficiency", string$ (proficiency)
@field: "language", language$
@field: "all_sounds_are_one_speaker", string$ (all_sounds_are_one_speaker)
@field: "phone_tier", phone_tier$
@field: "word_tier", word_tier$
@field: "own_model", own_model$
if locate.inEditor
    @field: "start", string$ (locate.start)
    @field: "end", string$ (locate.end)
endif
@attachObjects
@run
