# Adapts a built-in model to the labels in a folder of TextGrids.

form CAPT train a model
    optionmenu Task 1
        option EACH_TASK
        option vowel, checked tokens only
        option aspiration, checked tokens only
        option consonant, checked tokens only
    folder Recordings_(folder)
    comment The labels come from your corrected TextGrids in the results
    comment folder or, if there is none, from those beside the recordings.
    sentence Results_folder capt_results
    sentence Label_tier_(optional)
    optionmenu Speakers 1
        option one per recording
        option one per subfolder
        option the file name up to _ or -
    word Language_(en,_es,_de...) en
    sentence Model_name_(optional)
    comment The model is saved with the recordings. This may take minutes.
endform

include procedures/bridge.praat

@begin: "folders", "train"
@field: "task", task$
@field: "recordings", recordings$
@field: "results_folder", results_folder$
@field: "label_tier", label_tier$
@field: "speakers", speakers$
@field: "language", language$
@field: "model_name", model_name$
@run
