# Runs a listening experiment for one listener.

form CAPT run an experiment
    folder Experiment_(folder)
    comment Give each listener a number of their own.
    natural Listener_number 1
endform

include procedures/bridge.praat

@begin: "folders", "run_experiment"
@field: "experiment", experiment$
@field: "listener_number", string$ (listener_number)
@run

runScript: experiment$ + "/run.praat", listener_number
