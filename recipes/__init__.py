"""How the shipped models are made. Not in the wheel: run them from a checkout."""
