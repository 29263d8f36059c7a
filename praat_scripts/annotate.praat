# Annotates the selected sounds with their TextGrids or, in an editor, the selected stretch.

form CAPT annotate
    comment Adds these tiers to a copy of your TextGrid:
    boolean Vowels 1
    boolean Aspiration 1
    boolean Proficiency 1
    word Language_(en,_es,_de...) en
    boolean All_sounds_are_one_speaker 0
    comment The rest can stay empty.
    sentence Phone_tier_(name_or_number)
    sentence Word_tier_(name_or_number)
    infile Own_model_(optional_.onnx_file)
endform

include procedures/objects.praat

@locate
@begin: "objects", "annotate"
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
