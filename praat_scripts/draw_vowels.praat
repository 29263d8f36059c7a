# Draws the vowels of the selected sounds and TextGrids, beside native speakers'.

form CAPT draw vowel chart
    sentence Speaker_(empty_=_all)
    boolean Erase_the_picture_first 0
endform

include procedures/picture.praat

@beginPicture: "draw_vowels", erase_the_picture_first
@field: "speaker", speaker$
@attachObjects
@drawPicture
