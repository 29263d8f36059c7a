# Records from the default microphone, and leaves the Sound selected.

procedure record: .seconds, .name$
    .sound = nocheck Record Sound (fixed time): "Microphone", 1, 0.5, "48000", .seconds
    if .sound = undefined
        exitScript: "Praat could not record. Check that a microphone is connected and that Praat may use it, ",
        ... "or use New > Record mono Sound and then CAPT annotate.", newline$
    endif
    Rename: .name$
endproc
