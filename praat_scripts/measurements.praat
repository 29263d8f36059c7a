# In an editor: shows what was measured at the cursor, or in the middle of the selection.

include procedures/editor.praat

@requireEditor
@requireReview
review = requireReview.table
selection# = selected# ()
time = (locate.start + locate.end) / 2

# The review Table answers at once, as long as the intervals here are still the ones it describes.
selectObject: review
rows# = List row numbers where: ~ self ["start"] <= time and time < self ["end"]
stored$ = ""
details$ = ""
for i to size (rows#)
    details$ += if i > 1 then newline$ else "" fi + object$ [review, rows# [i], "details"]
    @signature: object$ [review, rows# [i], "tier"], object [review, rows# [i], "start"],
    ... object [review, rows# [i], "end"], object$ [review, rows# [i], "label"]
    stored$ += signature.text$
endfor
selectObject: locate.grid
@compareTiers
selectObject: selection#

if compareTiers.changed or details$ = ""
    @begin: "objects", "measurements"
    @field: "time", string$ (time)
    @attachObjects
    @run
else
    writeInfoLine: details$
endif

procedure compareTiers
    .changed = 0
    .tiers = Get number of tiers
    for .tier to .tiers
        .name$ = Get tier name: .tier
        .hasIntervals = Is interval tier: .tier
        if index (.name$, "capt-review")
            .changed = 1
        elsif .hasIntervals and index (.name$, "capt-") and not index_regex (.name$, "capt-(feedback|phones)")
            .interval = Get interval at time: .tier, time
            .start = Get start time of interval: .tier, .interval
            .end = Get end time of interval: .tier, .interval
            .label$ = Get label of interval: .tier, .interval
            @signature: .name$, .start, .end, .label$
            if .label$ = ""
                .changed += index (stored$, newline$ + .name$ + tab$) > 0
            else
                .changed += index (stored$, signature.text$) = 0
            endif
        endif
    endfor
endproc

procedure signature: .tier$, .start, .end, .label$
    .text$ = newline$ + .tier$ + tab$ + fixed$ (.start, 6) + tab$ + fixed$ (.end, 6) + tab$ + .label$ + tab$
endproc
