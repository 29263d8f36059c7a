"""The strict phone head, which says what was said, and the consonant model that reads it."""
