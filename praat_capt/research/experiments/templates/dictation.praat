# Runs this dictation for one listener. Each answer is saved at once in the folder "results",
# so a listener who stops can go on later under the same number.

form Dictation
    natural Listener_number 1
endform

@getTrust

order$ = "orders/order-" + string$ ((listener_number - 1) mod {{ orders }} + 1)

order = Read Table from comma-separated file: order$ + ".csv"
trials = Get number of rows

result$ = "results/listener-" + string$ (listener_number) + ".Table"
saved$ = ""
if fileReadable (result$)
    saved$ = readFile$ (result$)
    answers = Read from file: result$
else
    answers = Create Table with column names: "answers", 0, "stimulus response plays"
endif
answered = Get number of rows
if answered >= trials
    removeObject: order, answers
    exitScript: "Listener ", listener_number, " has already answered. Choose another number."
endif

beginPause: "Dictation"
    comment: "You will hear short phrases. Type exactly the words that you hear."
    comment: "You can play each phrase one more time. The first phrase is for practice."
endPause: "Start", 1, 1

for trial from answered + 1 to trials
    stimulus$ = object$ [order, trial, "stimulus"]
    @ask: stimulus$, trial
    selectObject: answers
    Append row
    Set string value: trial, "stimulus", stimulus$
    Set string value: trial, "response", you_heard$
    Set numeric value: trial, "plays", ask.plays
    @save
endfor
removeObject: order, answers

beginPause: "Thank you"
    comment: "That was all. Your answers are saved."
endPause: "Close", 1, 1

procedure ask: .stimulus$, .trial
    .title$ = if .trial = 1 then "Practice" else "Phrase " + string$ (.trial - 1) + " of " + string$ (trials - 1) fi
    you_heard$ = ""
    .plays = 0
    repeat
        .sound = Read from file: "stimuli/" + .stimulus$ + ".wav"
        Play
        removeObject: .sound
        .plays += 1
        beginPause: .title$
            comment: "Type exactly the words that you heard."
            sentence: "You heard", you_heard$
        if .plays = 1
            .again = endPause: "Play again", "Next", 2
        else
            endPause: "Next", 1
            .again = 0
        endif
    until .again <> 1
endproc

{% include "saving.praat" %}
