# Goes through a list of sentences or minimal pairs, and ends with the share right for each contrast.

form CAPT practise a list
    comment A text file with a sentence, or a pair such as ship/sheep, on each line.
    infile List
    positive Recording_time_(s) 4
    boolean Wait_for_a_click 1
endform

include procedures/bridge.praat
include procedures/microphone.praat

@begin: "drills", "practise_list"
@field: "list", list$
@field: "recording_time", string$ (recording_time)
@field: "wait_for_a_click", string$ (wait_for_a_click)
@run
prompts = selected ("Table")
items = object [prompts].nrow
for item to items
    prompt$ [item] = object$ [prompts, item, "prompt"]
endfor
removeObject: prompts

sounds# = zero# (items)
item = 1
last = 0
stopped = 0
writeInfoLine: "Practice"
while not stopped
    @ask
    if ask.choice$ = "Finish"
        stopped = 1
    elsif ask.choice$ = "Skip"
        item += 1
    else
        if ask.choice$ = "Record"
            last = item
            item += 1
        endif
        @attempt: last
    endif
endwhile

if sum (sounds#)
    @begin: "drills", "judge"
    @field: "heading", "The whole list"
    for item to items
        if sounds# [item]
            @field: string$ (sounds# [item]), prompt$ [item]
            @attach: sounds# [item]
        endif
    endfor
    @run
endif

procedure ask
    .choice$ = if item <= items then "Record" else "Finish" fi
    if wait_for_a_click and item <= items
        beginPause: "Practice " + string$ (item) + " of " + string$ (items)
            comment: "Click Record, and say at once:"
            # A comment does not wrap.
            .rest$ = prompt$ [item]
            while length (.rest$) > 60 and rindex (left$ (.rest$, 60), " ")
                .cut = rindex (left$ (.rest$, 60), " ")
                comment: left$ (.rest$, .cut)
                .rest$ = right$ (.rest$, length (.rest$) - .cut)
            endwhile
            comment: .rest$
        if last
            .choices$# = { "Finish", "Again", "Skip", "Record" }
            .clicked = endPause: "Finish", "Again", "Skip", "Record", 4, 1
        else
            .choices$# = { "Finish", "Skip", "Record" }
            .clicked = endPause: "Finish", "Skip", "Record", 3, 1
        endif
        .choice$ = .choices$# [.clicked]
    elsif wait_for_a_click and last
        beginPause: "Practice: the end"
            comment: "That was the last one."
        .clicked = endPause: "Again", "Finish", 2, 2
        .choice$ = if .clicked = 1 then "Again" else "Finish" fi
    endif
endproc

procedure attempt: .item
    appendInfoLine: newline$, "Say: ", prompt$ [.item]
    @record: recording_time, "practice_" + string$ (.item)
    if sounds# [.item]
        removeObject: sounds# [.item]
    endif
    sounds# [.item] = record.sound
    @begin: "drills", "judge"
    @field: "heading", prompt$ [.item]
    @field: string$ (record.sound), prompt$ [.item]
    @attach: record.sound
    @run
endproc
