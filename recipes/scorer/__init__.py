"""The scorer, which learns the experts' scores from the frozen encoder's frames."""
