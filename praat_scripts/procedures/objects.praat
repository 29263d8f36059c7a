# Which sounds and TextGrids a command is about: those selected, or those of the editor.

include procedures/bridge.praat

# Call this first. It leaves the editor, if there is one: `editor` goes back.
procedure locate
    .info$ = nocheck Editor info
    .inEditor = index (.info$, "Editor type: TextGridEditor") > 0
    if .inEditor
        .grid = extractNumber (.info$, "Editor name: ")
        .start = Get start of selection
        .end = Get end of selection
    endif
    endeditor
endproc

procedure requireEditor
    @locate
    if not locate.inEditor
        exitScript: "This command works in a TextGrid editor. In a script, put `editor: textGrid` before it.", newline$
    endif
endproc

procedure attachObjects
    if locate.inEditor
        @attachEditorSound
        @attachWithReview: locate.grid
    else
        for .i to size (begin.selection#)
            @attachWithReview: begin.selection# [.i]
        endfor
    endif
endproc

procedure attachWithReview: .id
    @attach: .id
    if numberOfSelected ("TextGrid")
        @findReview: .id
        if findReview.table
            @attachReview: findReview.table, .id
        elsif not begin.hasSpareReviews
            @attachSpareReviews
        endif
    endif
endproc

# An editor does not say which object its sound came from.
procedure attachEditorSound
    editor
    .long$ = nocheck LongSound info
    .short$ = nocheck Sound info
    endeditor
    if .long$ <> ""
        @mention: "LongSound", 0, extractLine$ (.long$, "Object name: "), extractLine$ (.long$, newline$ + "File name: ")
    elsif .short$ = ""
        @fail: "This editor has no sound. Select the Sound and the TextGrid together, and click View & Edit."
    else
        @findSound: .short$
        if findSound.id
            @attach: findSound.id
        else
            @attachEditorCopy: .short$
        endif
    endif
endproc

# The Sound with the same times and statistics as the editor's copy, or 0.
procedure findSound: .info$
    .id = 0
    .facts$ = mid$ (.info$, index (.info$, "Time domain:"), length (.info$))
    select all
    .sounds# = selected# ("Sound")
    for .i to size (.sounds#)
        if object [.sounds# [.i]].ncol = extractNumber (.info$, "Number of samples: ")
            selectObject: .sounds# [.i]
            .candidate$ = Info
            if index (.candidate$, .facts$) and (not .id or selected$ ("Sound") = extractLine$ (.info$, "Object name: "))
                .id = .sounds# [.i]
            endif
        endif
    endfor
endproc

# Second best, since an editor gives no sound from beyond the TextGrid's ends.
procedure attachEditorCopy: .info$
    editor
    Select: extractNumber (.info$, "Start time: "), extractNumber (.info$, "End time: ")
    .copy = Extract selected sound (preserve times)
    Select: locate.start, locate.end
    endeditor
    nocheck Save as binary file: begin.stem$ + ".in0"
    removeObject: .copy
    @mention: "Sound", 0, extractLine$ (.info$, "Object name: "), begin.stem$ + ".in0"
endproc

# The number of the selected TextGrid's last tier of this name, or 0.
procedure findTier: .name$
    .number = 0
    .tiers = Get number of tiers
    for .tier to .tiers
        .candidate$ = Get tier name: .tier
        if .candidate$ = .name$
            .number = .tier
        endif
    endfor
endproc

# The Table that was made with an annotated TextGrid, or 0. Either may have been renamed.
procedure findReview: .grid
    .selection# = selected# ()
    .table = 0
    select all
    .tables# = selected# ("Table")
    for .i to size (.tables#)
        @reviewed: .tables# [.i]
        if reviewed.grid = .grid
            .table = .tables# [.i]
        endif
    endfor
    selectObject: .selection#
endproc

# The TextGrid that a Table describes: 0 if that is gone or unknown, and -1 for any other Table.
# A Table that was copied or opened from a file holds numbers that now mean other objects.
procedure reviewed: .table
    .grid = -1
    selectObject: .table
    .state = Get column index: "capt_state"
    .link = Get column index: "table"
    if .state and .link and object [.table].nrow
        .grid = 0
        nocheck selectObject: number (object$ [.table, 1, "textgrid"])
        if numberOfSelected ("TextGrid") and object$ [.table, 1, "table"] = string$ (.table)
            .grid = selected ("TextGrid")
        endif
    endif
endproc

procedure attachSpareReviews
    begin.hasSpareReviews = 1
    select all
    .tables# = selected# ("Table")
    for .i to size (.tables#)
        @reviewed: .tables# [.i]
        if reviewed.grid = 0
            @attachReview: .tables# [.i], 0
        endif
    endfor
endproc

procedure attachReview: .table, .grid
    selectObject: .table
    .path$ = begin.stem$ + ".review" + string$ (.table)
    nocheck Save as binary file: .path$
    @mention: "Review", .grid, selected$ ("Table"), .path$
endproc
