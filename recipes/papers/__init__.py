"""Rebuild the shipped models of the three papers from the public corpora."""
