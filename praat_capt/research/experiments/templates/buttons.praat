# Runs this listening experiment for one listener, and saves the answers in the folder "results".

form Listening experiment
    natural Listener_number 1
endform

@getTrust

order$ = "orders/order-" + string$ ((listener_number - 1) mod {{ orders }} + 1)

result$ = "results/listener-" + string$ (listener_number) + ".ResultsMFC"
if fileReadable (result$)
    exitScript: "Listener ", listener_number, " has already answered. Choose another number."
endif

experiment = Read from file: order$ + ".ExperimentMFC"
Run
state$ = "Click in the large window to start."
repeat
    beginPause: "Listening experiment"
        comment: state$
        comment: "After the last sound, come back here and click Save."
    # Closing the window counts as Save, which goes through only after the last trial.
    button = endPause: "Save", "Stop early", 1, 1
    selectObject: experiment
    results = nowarn Extract results
    trials = Get number of trials
    last$ = Get response: trials
    done = last$ <> "" or button = 2
    if not done
        removeObject: results
        state$ = "You have not finished yet. Go on in the large window."
    endif
until done

saved$ = ""
@save
removeObject: results, experiment

{% include "saving.praat" %}
