# Cuts a listening experiment from a folder of recordings.

form CAPT create an experiment
    comment Listeners pick one of four words (choice), rate each speaker
    comment (nativeness), or type what they hear (dictation).
    optionmenu Kind 2
        option choice
        option nativeness
        option dictation
    folder Recordings_(folder)
    sentence Results_folder capt_results
    optionmenu Speakers 1
        option one per recording
        option one per subfolder
        option the file name up to _ or -
    sentence Experiment_name_(optional)
    comment The experiment is a new folder beside the folder of recordings.
endform

include procedures/bridge.praat

@begin: "folders", "create_experiment"
@field: "kind", kind$
@field: "recordings", recordings$
@field: "results_folder", results_folder$
@field: "speakers", speakers$
@field: "experiment_name", experiment_name$
@run
