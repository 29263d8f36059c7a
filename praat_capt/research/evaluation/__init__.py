"""Metrics, the papers' test protocols, and agreement between labellers."""
