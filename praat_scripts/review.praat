# Goes through the tokens of the selected TextGrids, or the editor's, the most doubtful first.

form CAPT review
    optionmenu Tokens 1
        option vowels and stops
        option vowels
        option stops
        option consonants
    comment Your TextGrid is changed, and saved after each token.
    folder Save_in_(optional_folder)
endform

include procedures/reviewing.praat

@locate
@begin: "reviewing", "review"
@field: "tokens", tokens$
@field: "save_in", save_in$
@attachObjects
@run
@review: obey.id
@closingWords: "Click CAPT tables for the measurements."
