# Or Praat 7 would ask the listener, four times, before it lets their answers be saved.
procedure getTrust
    if praatVersion >= 7000
        .trusted = askForTrust ()
    endif
endproc

# Saves the selected object in result$. If another session has written there since this one last
# looked, as one with the same listener number can, that file stays and a free name is taken.
procedure save
    if fileReadable (result$)
        if readFile$ (result$) <> saved$
            repeat
                result$ = replace_regex$ (result$, "(\.[A-Za-z]+)$", "-again\1", 1)
            until not fileReadable (result$)
        endif
    endif
    createDirectory: "results"
    # Saving empties the file first, so a full disk has to show itself on another one.
    Save as text file: "results/.room"
    deleteFile: "results/.room"
    Save as text file: result$
    saved$ = readFile$ (result$)
endproc
