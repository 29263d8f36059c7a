"""How the models of word stress, English-likeness and utterance scores are made."""
