"""Training, evaluation, agreement and listening experiments, on a lab's own labels."""
