# Scores the built-in model, and one of your own, against the labels in a folder of TextGrids.

form CAPT evaluate a model
    optionmenu Task 1
        option EACH_TASK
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
    infile Own_model_(optional_.onnx_file)
    comment Use speakers that your model was not trained on, and check
    comment every label first: one that you left alone counts as right.
endform

include procedures/bridge.praat

@begin: "folders", "evaluate"
@field: "task", task$
@field: "recordings", recordings$
@field: "results_folder", results_folder$
@field: "label_tier", label_tier$
@field: "speakers", speakers$
@field: "language", language$
@field: "own_model", own_model$
@run
