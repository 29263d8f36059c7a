"""The public corpora, read from their published layouts and prepared once."""
