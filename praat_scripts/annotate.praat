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
include procedures/annotating.praat
