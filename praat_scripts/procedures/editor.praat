# Moving about in a TextGrid editor.

include procedures/objects.praat

# A TextGrid that was opened from a file gets its review Table when it is first needed.
procedure requireReview
    @findReview: locate.grid
    if not findReview.table
        @begin: "objects", "review_table"
        @attachObjects
        @run
        @findReview: locate.grid
    endif
    .table = findReview.table
endproc

# Afterwards Tab plays the interval, and typing replaces its label.
procedure show: .tier, .start, .end
    editor
    .info$ = Editor info
    .steps = if .tier then .tier - extractNumber (.info$, "Selected tier: ") else 0 fi
    for .step to abs (.steps)
        if .steps > 0
            Select next tier
        else
            Select previous tier
        endif
    endfor
    .context_s = 0.3
    Zoom: max (.start - .context_s, extractNumber (.info$, "Editor start: ")),
    ... min (.end + .context_s, extractNumber (.info$, "Editor end: "))
    Select: .start, .end
    endeditor
endproc
