# Annotates the selected sounds in any language, from a text, a transcript file or Whisper's words.

form CAPT annotate speech
    word Language_(en,_es,_de...) en
    comment The words come from the first of these three that you fill in.
    text What_was_said_(type_or_paste_it)
    infile Transcript_(ELAN,_subtitles,_Word,_text...)
    boolean Transcribe_(with_Whisper,_downloaded_once) 0
    comment The rest can stay empty.
    sentence Whisper_model_(name_or_folder)
    infile Dictionary_(your_own_pronunciations)
    boolean All_sounds_are_one_speaker 0
endform

include procedures/objects.praat

@locate
@begin: "objects", "annotate_speech"
@field: "language", language$
@field: "what_was_said", what_was_said$
@field: "transcript", transcript$
@field: "transcribe", string$ (transcribe)
@field: "whisper_model", whisper_model$
@field: "dictionary", dictionary$
@field: "all_sounds_are_one_speaker", string$ (all_sounds_are_one_speaker)
@attachObjects
@run
