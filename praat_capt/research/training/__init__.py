"""Training and export: the only part of the package that imports torch or scikit-learn."""
