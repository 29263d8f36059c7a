"""The learning methods. Each fits a torch module from a TrainingSet, to give probabilities."""
