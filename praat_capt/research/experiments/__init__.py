"""The papers' listening experiments: made from annotated recordings, run in Praat, and scored."""
