# Gives some of the tables, in place of earlier ones that are unchanged.

form CAPT tables
    optionmenu Tables 1
        option vowels and stops
        option vowel_summary
        option consonants and errors
        option words, utterances and speakers
        option all
endform

include procedures/objects.praat

@locate
@begin: "objects", "choose_tables"
@field: "tables", tables$
@attachObjects
select all
tables# = selected# ("Table")
for i to size (tables#)
    selectObject: tables# [i]
    isOurs = Get column index: "speaker"
    if isOurs
        @attach: tables# [i]
    endif
endfor
@run
