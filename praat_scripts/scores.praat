# Shows the scores of the selected sounds and TextGrids, and what to work on.

include procedures/objects.praat

@locate
@begin: "objects", "scores"
@attachObjects
@run
