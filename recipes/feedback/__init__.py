"""The model that weighs a sound that seems wrong."""
