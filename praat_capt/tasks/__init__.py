"""What is measured and predicted. Each task is a package of one shape."""
