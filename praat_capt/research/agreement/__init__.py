"""Agreement between tiers, label sets or listeners."""
