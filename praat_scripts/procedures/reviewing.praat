# The review in the Demo window. Its queue is a Table that praat_capt/plugin/queued.py describes.
# Keeping, dropping and moving on need no Python, so they are at once.

include procedures/objects.praat
include procedures/screens.praat

procedure review: .queue
    queue = .queue
    total = object [queue].nrow
    place = 1
    clip = 0
    clipPlace = 0
    opened = 0
    opened$ = ""
    .selection# = selected# ()
    @removeLeftovers
    demoShow ()
    while place <= total
        @cutClip
        @drawToken
        @await: "", "Keep|Enter Fix|F Type|T Ends|E Drop|D Play|Space Back|← Skip|→ Quit|Q"
        if await.choice$ = "Keep"
            @store: if object$ [queue, place, "state"] = "fixed" then "fixed" else "kept" fi
            place += 1
        elsif await.choice$ = "Drop"
            @store: "dropped"
            place += 1
        elsif await.choice$ = "Back"
            place = max (place - 1, 1)
        elsif await.choice$ = "Skip"
            place += 1
        elsif await.choice$ = "Fix" and object$ [queue, place, "task"] = "vowel"
            @pick
        elsif await.choice$ = "Fix" or await.choice$ = "Ends"
            @click
        elsif await.choice$ = "Type"
            @type
        elsif await.choice$ = "Quit"
            place = total + 1
        endif
    endwhile
    selectObject: queue
    .summary$ = ""
    .states$# = { "kept", "fixed", "dropped" }
    for .i to 3
        .rows# = List row numbers where: ~ self$ ["state"] = review.states$# [review.i]
        .summary$ += string$ (size (.rows#)) + " " + .states$# [.i] + if .i < 3 then ", " else "." fi
    endfor
    removeObject: queue, clip, spectrogram
    nocheck removeObject: opened
    nocheck selectObject: .selection#
endproc

# Closing the Demo window stops a script at once, with no chance to tidy up. A review that is
# still running makes the first line fail.
procedure removeLeftovers
    demo Erase all
    select all
    minusObject: queue
    .ids# = selected# ()
    for .i to size (.ids#)
        selectObject: .ids# [.i]
        if index_regex (selected$ (), " capt_(queue|token|recording)$")
            Remove
        endif
    endfor
endproc

# The token's sound with its surroundings, on the TextGrid's time axis, and its spectrogram.
procedure cutClip
    if clipPlace <> place
        if clip
            removeObject: clip, spectrogram
        endif
        clipPlace = place
        viewStart = object [queue, place, "view_start"]
        viewEnd = object [queue, place, "view_end"]
        @selectSound
        .lag = object [queue, place, "lag"]
        .context = 0.25
        if numberOfSelected ("LongSound")
            .part = Extract part: viewStart - .context + .lag, viewEnd + .context + .lag, "yes"
        else
            .part = Extract part: viewStart - .context + .lag, viewEnd + .context + .lag, "rectangular", 1, "yes"
        endif
        if object [queue, place, "channel"]
            clip = Extract one channel: object [queue, place, "channel"]
        else
            clip = Convert to mono
        endif
        Rename: "capt_token"
        Shift times by: -.lag
        topHz = min (if object$ [queue, place, "task"] = "vowel" then 5000 else 8000 fi, 0.5 / object [clip].dx)
        .shown = Extract part: viewStart - 0.01, viewEnd + 0.01, "rectangular", 1, "yes"
        spectrogram = noprogress To Spectrogram: 0.005, topHz, 0.001, 20, "Gaussian"
        Rename: "capt_token"
        removeObject: .part, .shown
    endif
endproc

# A LongSound's pieces of an MP3 are off in time, so that is read whole.
procedure selectSound
    .path$ = object$ [queue, place, "audio"]
    if .path$ = ""
        selectObject: object [queue, place, "sound"]
    elsif .path$ = opened$
        selectObject: opened
    else
        nocheck removeObject: opened
        opened$ = .path$
        opened = undefined
        if not index_regex (.path$, "\.[mM][pP]3$")
            opened = nocheck Open long sound file: .path$
        endif
        if opened = undefined
            opened = Read from file: .path$
        endif
        Rename: "capt_recording"
    endif
endproc

procedure play
    selectObject: clip
    nocheck asynchronous Play
endproc

# A file is read anew for each change, so that what was saved in it meanwhile stays.
procedure openGrid
    grid = object [queue, place, "grid"]
    if not grid
        grid = Read from file: object$ [queue, place, "textgrid"]
    endif
    selectObject: grid
endproc

procedure store: .state$
    @openGrid
    @storeInGrid: .state$, object [queue, place, "start"], object [queue, place, "end"]
endproc

# The token was from .start to .end, where any earlier point of its own is removed.
procedure storeInGrid: .state$, .start, .end
    selectObject: grid
    @findTier: object$ [queue, place, "tier"]
    .interval = Get interval at time: findTier.number, object [queue, place, "point_time"]
    .label$ = Get label of interval: findTier.number, .interval
    if .state$ = "dropped"
        Set interval text: findTier.number, .interval, ""
    elsif .label$ = ""
        Set interval text: findTier.number, .interval, object$ [queue, place, "label"]
    endif
    @findTier: object$ [queue, place, "review_tier"]
    .tier = findTier.number
    if not .tier
        .tier = findTier.tiers + 1
        Insert point tier: .tier, object$ [queue, place, "review_tier"]
        Insert point: .tier, object [grid].xmin, object$ [queue, place, "options"]
    endif
    .point = Get low index from time: .tier, .end
    while .point
        .time = Get time of point: .tier, .point
        .text$ = Get label of point: .tier, .point
        if .time >= .start and startsWith (.text$, object$ [queue, place, "task"])
            Remove point: .tier, .point
        endif
        .point = if .time < .start then 0 else .point - 1 fi
    endwhile
    if .state$ <> "dropped"
        Insert point: .tier, object [queue, place, "point_time"], object$ [queue, place, "point"]
    endif
    Save as text file: object$ [queue, place, "textgrid"]
    @closeGrid
    selectObject: queue
    Set string value: place, "state", .state$
endproc

procedure closeGrid
    if not object [queue, place, "grid"]
        removeObject: grid
    endif
endproc

procedure pick
    @beginFix: "candidates"
    @attach: clip
    @run
    .others = obey.id
    @drawCandidates: .others
    repeat
        @await: ", candidates", "Type|T Play|Space Cancel|Esc"
        .panel = if await.x = undefined then number (await.key$) else undefined fi
        for .i to object [.others].nrow
            if await.x >= panelLeft [.i] and await.x <= panelLeft [.i] + panelWidth and
                ... await.y >= panelBottom [.i] and await.y <= panelBottom [.i] + panelHeight
                .panel = .i
            endif
        endfor
        .isPicked = .panel <> undefined and .panel >= 1 and .panel <= object [.others].nrow
    until .isPicked or await.choice$ <> ""
    if .isPicked
        @takeRow: .others, .panel
        @store: object$ [queue, place, "state"]
        place += 1
    endif
    removeObject: .others
    if await.choice$ = "Type"
        @type
    endif
endproc

procedure click
    .asks$# = { "Click on the start.", "Click on the end." }
    if object$ [queue, place, "task"] = "aspiration"
        .asks$# = { "Click on the burst.", "Click on the start of voicing, before or after the burst." }
    endif
    .clicks = 0
    repeat
        @drawPrompt: .asks$# [.clicks + 1]
        @await: ", click " + string$ (.clicks + 1), "Play|Space Cancel|Esc"
        if await.x >= plotLeft and await.x <= plotRight and await.y >= plotBottom and await.y <= plotTop
            .clicks += 1
            .time [.clicks] = viewStart + (viewEnd - viewStart) * (await.x - plotLeft) / (plotRight - plotLeft)
            @drawClick: await.x
        endif
    until .clicks = 2 or await.choice$ <> ""
    if .clicks = 2
        @beginFix: "clicked"
        @field: "first", string$ (.time [1])
        @field: "second", string$ (.time [2])
        @fix
    endif
endproc

procedure type
    .isVowel = object$ [queue, place, "task"] = "vowel"
    .names$# = { "ceiling", "formants", "f1", "f2", "f3" }
    for .i to 5
        .value = object [queue, place, .names$# [.i]]
        .now$ [.i] = if .value then string$ (.value) else "" fi
    endfor
    beginPause: "CAPT: type"
        sentence: "Label", object$ [queue, place, "label"]
        if .isVowel
            comment: "Measure again with:"
            word: "Ceiling (Hz)", .now$ [1]
            word: "Formants (how many)", .now$ [2]
            comment: "Or give your own values at the midpoint:"
            word: "F1 (Hz)", .now$ [3]
            word: "F2 (Hz)", .now$ [4]
            word: "F3 (Hz)", .now$ [5]
        endif
    .button = endPause: "Cancel", "OK", 2, 1
    if .button = 2
        @beginFix: "typed"
        @field: "typed_label", label$
        if .isVowel
            @field: "typed_ceiling", ceiling$
            @field: "typed_formants", formants$
            @field: "typed_F1", f1$
            @field: "typed_F2", f2$
            @field: "typed_F3", f3$
        endif
        @fix
    endif
endproc

procedure beginFix: .command$
    selectObject: queue
    @begin: "fixing", .command$
    for .column to object [queue].ncol
        @field: object [queue].col$ [.column], object$ [queue, place, .column]
    endfor
endproc

# The token stays on the screen, so that the user sees what came of it.
procedure fix
    .start = object [queue, place, "start"]
    .end = object [queue, place, "end"]
    .state$ = object$ [queue, place, "state"]
    @openGrid
    @attach: grid
    @run
    @takeRow: obey.id, 1
    removeObject: obey.id
    if object$ [queue, place, "state"] = "fixed"
        @storeInGrid: "fixed", .start, .end
        clipPlace = 0
    else
        Set string value: place, "state", .state$
        @closeGrid
    endif
endproc

procedure takeRow: .table, .row
    selectObject: queue
    for .column to object [queue].ncol
        Set string value: place, object [queue].col$ [.column], object$ [.table, .row, .column]
    endfor
endproc
