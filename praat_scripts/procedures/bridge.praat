# The way to Python and back: @begin, any number of @field and @attach, then @run.
#
# A user's text travels in files. It is never put on a command line or between single quotes,
# where a shell or Praat would read it as code. Between @begin and @tidy, whatever can fail is
# under nocheck, so that no file is left behind.

procedure begin: .module$, .command$
    # On Windows, runSubprocess does nothing in most of the 6.3 series.
    .oldest = if windows then 6400 else 6300 fi
    if praatVersion < .oldest
        exitScript: "CAPT needs Praat ", .oldest / 1000, " or later, and this is ", praatVersion$,
        ... ". Download a newer one from praat.org.", newline$
    endif
    # Or it asks again at every file.
    if praatVersion >= 7000
        .trusted = askForTrust ()
    endif
    .folder$ = defaultDirectory$ + "/exchange/"
    nocheck createFolder: .folder$
    .name$ = string$ (randomInteger (1e11, 1e12 - 1))
    .stem$ = .folder$ + .name$
    .fields$ = ""
    .objects$ = ""
    .hasSpareReviews = 0
    .selection# = selected# ()
endproc

procedure field: .name$, .value$
    @quote: .value$
    begin.fields$ += ", """ + .name$ + """: " + quote.json$
endproc

# A LongSound is passed by its path. Other objects are saved in binary form, because a WAV file
# would lose the start time and clip.
procedure attach: .id
    selectObject: .id
    if numberOfSelected ("LongSound")
        .info$ = Info
        @mention: "LongSound", .id, selected$ ("LongSound"), extractLine$ (.info$, newline$ + "File name: ")
    else
        .path$ = begin.stem$ + ".in" + string$ (.id)
        nocheck Save as binary file: .path$
        @mention: extractWord$ (selected$ (), ""), .id, extractLine$ (selected$ (), " "), .path$
    endif
endproc

procedure mention: .kind$, .id, .name$, .path$
    @quote: .name$
    .entry$ = "[""" + .kind$ + """, " + string$ (.id) + ", " + quote.json$
    @quote: .path$
    begin.objects$ += if begin.objects$ = "" then "" else ", " fi + .entry$ + ", " + quote.json$ + "]"
endproc

procedure quote: .text$
    .json$ = """" + replace$ (replace$ (.text$, "\", "\\", 0), """", "\""", 0) + """"
endproc

procedure run
    .python$ = ""
    if fileReadable ("python.txt")
        .python$ = readFile$ ("python.txt")
    endif
    # The schwa keeps Praat from writing Latin-1, which cannot be told from other encodings.
    nocheck writeFile: begin.stem$ + ".request", "{""module"": """, begin.module$, """, ""command"": """, begin.command$,
    ... """, ""fields"": {""", unicode$ (601), """: """"", begin.fields$, "}, ""objects"": [", begin.objects$, "]}"
    if not fileReadable (begin.stem$ + ".request")
        @fail: "CAPT cannot write in " + begin.folder$ + ". Check that the disk is not full, " +
        ... "and if Praat asks whether you trust the script, allow it."
    endif
    # Some versions ignore a failure here, so the status file is all that counts.
    nocheck runSubprocess: .python$, "-m", "praat_capt.plugin", begin.stem$ + ".request"
    .status = nocheck Read from file: begin.stem$ + ".status"
    if not fileReadable (begin.stem$ + ".status") or .status = undefined
        @explainSilence: .python$
    endif
    @obey: .status
endproc

procedure explainSilence: .python$
    if fileReadable (begin.stem$ + ".started")
        @fail: "CAPT stopped in the middle of its work, perhaps for lack of memory or disk space. " +
        ... "Try a shorter recording. If it happens again, run this in a terminal:" + newline$ +
        ... """" + .python$ + """ -m praat_capt plugin check"
    endif
    @fail: "CAPT cannot start: its Python (" + .python$ + ") was moved or removed, or no longer " +
    ... "has praat-capt. Install praat-capt again, then run: praat-capt plugin install"
endproc

# The status file is a Table of steps, which praat_capt/plugin/exchange.py describes.
procedure obey: .status
    .error$ = ""
    .chosen# = zero# (0)
    .id = 0
    for .row to object [.status].nrow
        .step$ = object$ [.status, .row, "step"]
        .value$ = object$ [.status, .row, "value"]
        if .step$ = "read"
            .previous = .id
            .id = nocheck Read from file: .value$
            if .id = undefined
                removeObject: .status
                @fail: "Praat could not read CAPT's result. Close some objects to free memory."
            endif
        elsif .step$ = "name"
            Rename: .value$
        elsif .step$ = "link"
            Formula: "textgrid", if .value$ = "" then string$ (.previous) else .value$ fi
            Formula: "table", string$ (.id)
        elsif .step$ = "select"
            .chosen# = combine# (.chosen#, { if .value$ = "" then .id else number (.value$) fi })
        elsif .step$ = "remove"
            removeObject: number (.value$)
        elsif .step$ = "unlink"
            @findReview: number (.value$)
            removeObject: findReview.table
        elsif .step$ = "edit"
            selectObject: number (.value$)
        elsif .step$ = "new tier"
            .tier = Get number of tiers
            Insert interval tier: .tier + 1, .value$
        elsif .step$ = "tier"
            .tier = number (.value$)
        elsif .step$ = "join"
            Remove boundary at time: .tier, number (.value$)
        elsif .step$ = "cut"
            Insert boundary: .tier, number (.value$)
        elsif .step$ = "interval"
            .interval = number (.value$)
        elsif .step$ = "label"
            Set interval text: .tier, .interval, .value$
        elsif .step$ = "info"
            writeInfoLine: .value$
        elsif .step$ = "error"
            .error$ = .value$
        endif
    endfor
    removeObject: .status
    if size (.chosen#)
        begin.selection# = .chosen#
    endif
    if .error$ <> ""
        @fail: .error$
    endif
    @tidy
endproc

procedure tidy
    .files$# = fileNames$# (begin.stem$ + ".*")
    for .file to size (.files$#)
        nocheck deleteFile: begin.folder$ + .files$# [.file]
    endfor
    nocheck selectObject: begin.selection#
endproc

procedure fail: .message$
    @tidy
    exitScript: .message$, newline$
endproc
