"""Charts of the tables' rows. Each is computed once, for the report, Praat and files alike."""
