# Annotates from refined boundaries. It is a form of its own, as scripts pass fields by position.

form CAPT refine and annotate
    comment Adds capt-phones, your phone tier with its boundaries refined, and these tiers:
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
@begin: "objects", "refine"
include procedures/annotating.praat
