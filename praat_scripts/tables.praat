# Measures the selected sounds and TextGrids, or the editor's, as they now are, into Table objects.

include procedures/objects.praat

@locate
@begin: "objects", "tables"
@attachObjects
@run
