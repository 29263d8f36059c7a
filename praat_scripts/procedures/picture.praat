# Draws the Table of shapes that praat_capt/plugin/shapes.py describes, in the Picture window's
# selection, and leaves the pen as it was.

include procedures/objects.praat

procedure drawPicture: .command$, .speaker$, .erase
    @locate
    @begin: "pictures", .command$
    @field: "speaker", .speaker$
    @field: "erase_the_picture_first", string$ (.erase)
    @attachObjects
    @run
    if .erase
        Erase all
    endif
    .pen$ = Picture info
    for .row to object [obey.id].nrow
        @drawShape: obey.id, .row
    endfor
    Colour: { extractNumber (.pen$, "Red: "), extractNumber (.pen$, "Green: "), extractNumber (.pen$, "Blue: ") }
    Line width: extractNumber (.pen$, "Line width: ")
    removeObject: obey.id
    selectObject: begin.selection#
endproc

procedure drawShape: .table, .row
    .shape$ = object$ [.table, .row, "shape"]
    .text$ = object$ [.table, .row, "text"]
    .x1 = object [.table, .row, "x1"]
    .y1 = object [.table, .row, "y1"]
    .x2 = object [.table, .row, "x2"]
    .y2 = object [.table, .row, "y2"]
    .size = object [.table, .row, "size"]
    if .shape$ = "line"
        Draw line: .x1, .y1, .x2, .y2
    elsif .shape$ = "dot"
        Paint circle (mm): .text$, .x1, .y1, .size
    elsif .shape$ = "label"
        Text special: .x1, "centre", .y1, "half", "Times", .size, "0", .text$
    elsif .shape$ = "band"
        Paint rectangle: .text$, .x1, .x2, .y1, .y2
    elsif .shape$ = "pen"
        Colour: .text$
        Line width: .size
    elsif .shape$ = "axes"
        Axes: .x1, .x2, .y1, .y2
    elsif .shape$ = "mark left"
        One mark left: .y1, "no", "yes", "no", .text$
    elsif .shape$ = "mark bottom"
        One mark bottom: .x1, "no", "yes", "no", .text$
    elsif .shape$ = "caption left"
        Text left: "yes", .text$
    elsif .shape$ = "caption bottom"
        Text bottom: "yes", .text$
    elsif .shape$ = "title"
        Text top: "yes", .text$
    elsif .shape$ = "legend"
        Text top: "no", .text$
    elsif .shape$ = "box"
        Draw inner box
    endif
endproc
