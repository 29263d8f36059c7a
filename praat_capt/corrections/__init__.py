"""What the user changed in a result, and how it wins over any prediction.

`baseline` records what was written, `edits` compares a grid with that, `verdicts` adds a review's,
`marks` hands the edits to the tasks, and `tiers` puts them together with the new predictions.
"""
