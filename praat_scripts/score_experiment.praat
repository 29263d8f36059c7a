# Scores the answers that a listening experiment has collected.

form CAPT score an experiment
    folder Experiment_(folder)
endform

include procedures/bridge.praat

@begin: "folders", "score_experiment"
@field: "experiment", experiment$
@run
