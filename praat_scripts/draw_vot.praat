# Draws the voice onset times of the selected sounds and TextGrids, by stop.

form CAPT draw VOT
    sentence Speaker_(empty_=_all)
    boolean Erase_the_picture_first 0
endform

include procedures/picture.praat

@beginPicture: "draw_vot", erase_the_picture_first
@field: "speaker", speaker$
@attachObjects
@drawPicture
