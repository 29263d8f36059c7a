# Annotates every recording in a folder, and opens the report.

form CAPT annotate a folder
    folder Recordings_(folder)
    text Passage_(paste_it_here_if_everyone_read_the_same_text)
    comment If empty, NAME.TextGrid or NAME.txt is used for each recording.
    optionmenu Speakers 1
        option one per recording
        option one per subfolder
        option the file name up to _ or -
    word Language_(en,_es,_de...) en
    sentence Results_folder capt_results
    infile Own_model_(optional_.onnx_file)
    boolean Open_the_report 1
    boolean Start_afresh_(corrected_results_are_backed_up) 0
    comment Praat does not respond until every recording is done.
endform

include procedures/bridge.praat

@begin: "folders", "annotate_folder"
@field: "recordings", recordings$
@field: "passage", passage$
@field: "speakers", speakers$
@field: "language", language$
@field: "results_folder", results_folder$
@field: "own_model", own_model$
@field: "open_the_report", string$ (open_the_report)
@field: "start_afresh", string$ (start_afresh)
@run
