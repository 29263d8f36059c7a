# Draws the Table of shapes that praat_capt/plugin/pictures.py describes, in the Picture window's
# selection, and leaves the pen as it was.

include procedures/objects.praat

# Add any further fields between this and @drawPicture.
procedure beginPicture: .command$, .erase
    @locate
    @begin: "pictures", .command$
    @field: "erase_the_picture_first", string$ (.erase)
    .pen$ = Picture info
    .left = extractNumber (.pen$, "Outer viewport left: ")
    .right = extractNumber (.pen$, "Outer viewport right: ")
    .top = extractNumber (.pen$, "Outer viewport top: ")
    .bottom = extractNumber (.pen$, "Outer viewport bottom: ")
    @field: "width", string$ (.right - .left)
    @field: "height", string$ (.bottom - .top)
endproc

procedure drawPicture
    @run
    if beginPicture.erase
        Erase all
    endif
    .pen$ = beginPicture.pen$
    Select inner viewport: beginPicture.left, beginPicture.right, beginPicture.top, beginPicture.bottom
    Axes: 0, 72 * (beginPicture.right - beginPicture.left), 72 * (beginPicture.bottom - beginPicture.top), 0
    for .row to object [obey.id].nrow
        @drawShape: obey.id, .row
    endfor
    Select outer viewport: beginPicture.left, beginPicture.right, beginPicture.top, beginPicture.bottom
    Colour: { extractNumber (.pen$, "Red: "), extractNumber (.pen$, "Green: "), extractNumber (.pen$, "Blue: ") }
    Line width: extractNumber (.pen$, "Line width: ")
    do (extractWord$ (.pen$, "Line type: ") + " line")
    removeObject: obey.id
    selectObject: begin.selection#
endproc

procedure drawShape: .table, .row
    .kind$ = object$ [.table, .row, "kind"]
    .colour$ = object$ [.table, .row, "colour"]
    .x1 = object [.table, .row, "x1"]
    .y1 = object [.table, .row, "y1"]
    .x2 = object [.table, .row, "x2"]
    .y2 = object [.table, .row, "y2"]
    .size = object [.table, .row, "size"]
    Colour: .colour$
    if .kind$ = "dot"
        Paint circle: .colour$, .x1, .y1, .size
    elsif .kind$ = "box"
        Paint rectangle: .colour$, .x1, .x2, .y1, .y2
    elsif .kind$ = "text"
        Text special: .x1, object$ [.table, .row, "anchor"], .y1, "half", "Helvetica", .size,
        ... object$ [.table, .row, "angle"], object$ [.table, .row, "text"]
    else
        # Praat's line of width 1 is three eighths of a point wide.
        Line width: .size * 8 / 3
        do (if .kind$ = "dashes" then "Dashed line" else "Solid line" fi)
        Draw line: .x1, .y1, .x2, .y2
    endif
endproc
