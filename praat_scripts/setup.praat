# Praat runs this when it starts.

@addToPairs: "Sound"
@addToPairs: "LongSound"

Add menu command: "Objects", "New", "CAPT", "", 0, ""
Add menu command: "Objects", "New", "CAPT annotate a folder...", "", 1, "annotate_folder.praat"
Add menu command: "Objects", "New", "CAPT review a folder...", "", 1, "review_folder.praat"
Add menu command: "Objects", "New", "CAPT practise a sentence...", "", 1, "practise.praat"
Add menu command: "Objects", "New", "CAPT practise a list...", "", 1, "practise_list.praat"
Add menu command: "Objects", "New", "CAPT draw a figure...", "", 1, "draw.praat"
Add menu command: "Objects", "New", "CAPT train a model...", "", 1, "train.praat"
Add menu command: "Objects", "New", "CAPT evaluate a model...", "", 1, "evaluate.praat"
Add menu command: "Objects", "New", "CAPT create an experiment...", "", 1, "create_experiment.praat"
Add menu command: "Objects", "New", "CAPT run an experiment...", "", 1, "run_experiment.praat"
Add menu command: "Objects", "New", "CAPT score an experiment...", "", 1, "score_experiment.praat"

# A plugin cannot give the editor a new menu, and Interval is one that every version has.
Add menu command: "TextGridEditor", "Interval", "CAPT review...", "", 0, "review.praat"
Add menu command: "TextGridEditor", "Interval", "CAPT next flagged word", "", 0, "next_flagged.praat"
Add menu command: "TextGridEditor", "Interval", "CAPT measurements", "", 0, "measurements.praat"
Add menu command: "TextGridEditor", "Interval", "CAPT tables...", "", 0, "choose_tables.praat"
Add menu command: "TextGridEditor", "Interval", "CAPT annotate selection...", "", 0, "annotate.praat"

procedure addToPairs: .sound$
    Add action command: .sound$, 0, "", 0, "", 0, "CAPT annotate...", "", 0, "annotate_sound.praat"
    Add action command: .sound$, 0, "", 0, "", 0, "CAPT annotate speech...", "", 0, "annotate_speech.praat"
    # Without a heading, the buttons would stand under "Modify Sound".
    @add: .sound$, "Pronunciation", ""
    @add: .sound$, "CAPT annotate...", "annotate.praat"
    @add: .sound$, "CAPT refine and annotate...", "refine.praat"
    @add: .sound$, "CAPT scores and advice", "scores.praat"
    @add: .sound$, "CAPT review...", "review.praat"
    @add: .sound$, "CAPT tables...", "choose_tables.praat"
    @add: .sound$, "CAPT draw a figure...", "draw.praat"
endproc

procedure add: .sound$, .title$, .script$
    Add action command: .sound$, 0, "TextGrid", 0, "", 0, .title$, "", 0, .script$
endproc
