# What the review draws in the Demo window, which runs from 0 to 100 each way, and how it listens.

plotLeft = 7
plotRight = 97
plotBottom = 17
plotTop = 85
panelWidth = 29
panelHeight = 30

procedure wholeWindow
    demo Select inner viewport: 0, 100, 0, 100
    demo Axes: 0, 100, 0, 100
endproc

procedure write: .x, .side$, .y, .size, .colour$, .text$
    demo Colour: .colour$
    .plain$ = replace_regex$ (.text$, "[_%#^]", "\\& ", 0)
    demo Text special: .x, .side$, .y, "half", "Helvetica", .size, "0", .plain$
endproc

procedure drawHeading
    demo Erase all
    demo Helvetica
    demo Font size: 12
    @wholeWindow
    @write: plotLeft, "left", 95.5, 20, "black", object$ [queue, place, "heading"] + ", labelled " + object$ [queue, place, "label"]
    .state$ = object$ [queue, place, "state"]
    @write: plotRight, "right", 95.5, 20, "black",
    ... if .state$ = "" then "" else .state$ + " · " fi + string$ (place) + " of " + string$ (total)
endproc

procedure drawPrompt: .text$
    @wholeWindow
    demo Paint rectangle: "white", 0, 100, 88, 92.5
    @write: plotLeft, "left", 90, 15, "maroon", .text$
endproc

procedure drawToken
    @drawHeading
    @drawPrompt: object$ [queue, place, "reason"]
    .split = if object$ [queue, place, "task"] = "vowel" then 72 else 55 fi
    demo Select inner viewport: plotLeft, plotRight, .split, plotTop
    selectObject: clip
    demo Black
    demo Draw: viewStart, viewEnd, 0, 0, "no", "curve"
    demo Draw inner box
    demo Axes: viewStart, viewEnd, 0, 1
    @drawEdges: 1
    if object [queue, place, "burst"]
        demo One mark top: object [queue, place, "burst"], "no", "yes", "no", "burst"
    endif
    demo Select inner viewport: plotLeft, plotRight, plotBottom, .split
    @drawSpectrogram: queue, place, viewStart, viewEnd
    demo Marks left every: 1, 1000, "yes", "yes", "no"
    demo Marks bottom every: 1, if viewEnd - viewStart < 0.8 then 0.05 else 0.25 fi, "yes", "yes", "no"
    demo Text left: "yes", "Hz"
    @wholeWindow
    @write: plotLeft, "left", 11, 16, "black", object$ [queue, place, "facts"] + drawSpectrogram.facts$
    @write: plotRight, "right", 11, 12, "black", object$ [queue, place, "source"]
endproc

procedure drawCandidates: .table
    @drawHeading
    @drawPrompt: "Click the best track, or press its number."
    .margin = 0.03
    for .i to object [.table].nrow
        panelLeft [.i] = plotLeft + (.i - 1) mod 3 * (plotRight - plotLeft - panelWidth) / 2
        panelBottom [.i] = if .i <= 3 then 53 else 14 fi
        demo Select inner viewport: panelLeft [.i], panelLeft [.i] + panelWidth, panelBottom [.i], panelBottom [.i] + panelHeight
        @drawSpectrogram: .table, .i, object [queue, place, "start"] - .margin, object [queue, place, "end"] + .margin
        if .i mod 3 = 1
            demo Marks left every: 1, 1000, "yes", "yes", "no"
        endif
        @wholeWindow
        .isOwn = .i = 1 and object [queue, place, "ceiling"]
        @write: panelLeft [.i], "left", panelBottom [.i] + panelHeight + 2, 14, "black",
        ... string$ (.i) + if .isOwn then "  (now) " else "  " fi + drawSpectrogram.setting$
        @write: panelLeft [.i], "left", panelBottom [.i] - 2, 12, "black", drawSpectrogram.values$
    endfor
endproc

procedure drawEdges: .top
    demo Blue
    demo Draw line: object [queue, place, "start"], 0, object [queue, place, "start"], .top
    demo Draw line: object [queue, place, "end"], 0, object [queue, place, "end"], .top
    demo Black
endproc

procedure drawClick: .x
    demo Red
    demo Draw line: .x, plotBottom, .x, plotTop
endproc

# With the row's formants, from the very analysis that gives the tables' values.
procedure drawSpectrogram: .table, .row, .from, .to
    selectObject: spectrogram
    demo Paint: .from, .to, 0, topHz, 100, "yes", 55, 6, 0, "no"
    @drawEdges: topHz
    .facts$ = ""
    if object [.table, .row, "ceiling"]
        selectObject: clip
        .part = Extract part: object [.table, .row, "excerpt_start"], object [.table, .row, "excerpt_end"], "rectangular", 1, "yes"
        .mean = Get mean: 0, 0, 0
        .sd = Get standard deviation: 0, 0, 0
        if abs (.mean) > .sd
            Subtract mean
        endif
        .formant = noprogress To Formant (burg): object [.table, .row, "time_step"], object [.table, .row, "formants"],
        ... object [.table, .row, "ceiling"], 0.025, 50
        .values$ = ""
        .colours$# = { "{1, 0.2, 0.2}", "{0, 0.75, 1}", "{1, 0.75, 0}" }
        for .n to object [.table, .row, "in_band"]
            @drawTrack: .n, object [.table, .row, "f" + string$ (.n)], .colours$# [.n]
            .values$ += "F" + string$ (.n) + " " + drawTrack.value$ + "    "
        endfor
        removeObject: .part, .formant
        .setting$ = string$ (object [.table, .row, "formants"]) + " formants below " + string$ (object [.table, .row, "ceiling"]) + " Hz"
        .facts$ = .values$ + "(" + .setting$ + ")"
    endif
    demo Black
    demo Draw inner box
endproc

procedure drawTrack: .n, .typed, .colour$
    .start = object [queue, place, "start"]
    .step = (object [queue, place, "end"] - .start) / 10
    demo Colour: .colour$
    demo Line width: 2
    .last = undefined
    for .tenth to 9
        .time = .start + .tenth * .step
        .hz = Get value at time: .n, .time, "hertz", "linear"
        if .typed
            .hz = if .tenth = 5 then .typed else undefined fi
        endif
        if .hz <> undefined and .hz < topHz
            if .last <> undefined
                demo Draw line: .time - .step, .last, .time, .hz
            endif
            demo Paint circle (mm): .colour$, .time, .hz, if .tenth = 5 then 3.2 else 1.6 fi
        endif
        if .tenth = 5
            .value$ = if .hz = undefined then "none" else fixed$ (.hz, 0) fi
        endif
        .last = if .hz < topHz then .hz else undefined fi
    endfor
    demo Line width: 1
endproc

# Draws the buttons, each given as NAME|KEY, and waits for a click or a key other than Play's.
# The title changes only once all is drawn.
procedure await: .title$, .buttons$
    .all$# = splitByWhitespace$# (.buttons$)
    .count = size (.all$#)
    .width = 10
    .left = 52 - .count * .width / 2
    @wholeWindow
    demo Paint rectangle: "white", 0, 100, 0, 8
    for .i to .count
        .name$ [.i] = left$ (.all$# [.i], index (.all$# [.i], "|") - 1)
        .key$ [.i] = extractLine$ (.all$# [.i], "|")
        .x = .left + (.i - 0.5) * .width
        demo Paint rectangle: "{0.9, 0.9, 0.9}", .x - 0.46 * .width, .x + 0.46 * .width, 1, 7.5
        @write: .x, "centre", 5.3, 15, "black", .name$ [.i]
        @write: .x, "centre", 2.5, 11, "{0.35, 0.35, 0.35}", .key$ [.i]
    endfor
    .state$ = object$ [queue, place, "state"]
    demoWindowTitle: "CAPT review: " + string$ (place) + " of " + string$ (total) +
    ... if .title$ = "" and .state$ <> "" then ", " + .state$ else .title$ fi
    repeat
        @listen
        .choice$ = ""
        for .i to .count
            if .key$ = .key$ [.i] or (.y < 8 and floor ((.x - .left) / .width) + 1 = .i)
                .choice$ = .name$ [.i]
            endif
        endfor
        if .choice$ = "Play"
            @play
        endif
    until .choice$ <> "Play"
    demoWindowTitle: "CAPT review"
endproc

procedure listen
    await.x = undefined
    await.y = undefined
    await.key$ = ""
    demoWaitForInput ()
    if demoClicked ()
        await.x = demoX ()
        await.y = demoY ()
    elsif demoKeyPressed ()
        .key$ = demoKey$ ()
        # Linux gives its two Enter keys codes of their own.
        .code = unicode (.key$)
        await.key$ = if .code = 10 or .code = 13 or .code = 65293 or .code = 65421 then "Enter" else
        ... if .code = 27 then "Esc" else if .key$ = " " then "Space" else
        ... replace_regex$ (.key$, ".", "\U&", 0) fi fi fi
    endif
endproc

procedure closingWords: .advice$
    demo Erase all
    @wholeWindow
    @write: 50, "centre", 55, 24, "black", review.summary$
    @write: 50, "centre", 45, 16, "black", .advice$
    demoWindowTitle: "CAPT review: " + .advice$
    demoShow ()
endproc
