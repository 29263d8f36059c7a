"""The shared encoder and its vowel and score heads, which are trained together."""
