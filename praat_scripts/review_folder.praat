# Goes through the tokens of a results folder, the most doubtful first.

form CAPT review a folder
    folder Results_(folder)
    optionmenu Tokens 1
        option vowels and stops
        option vowels
        option stops
        option consonants
    comment Each token is saved at once, and the next review carries on from there.
endform

include procedures/reviewing.praat

endeditor
@begin: "reviewing", "review_folder"
@field: "results", results$
@field: "tokens", tokens$
@run
@review: obey.id
@closingWords: "The tables are being brought up to date..."
@begin: "reviewing", "update_folder"
@field: "results", results$
@run
@closingWords: "The tables are up to date."
