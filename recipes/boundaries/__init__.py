"""Train the boundary network, on labels that acoustic landmarks give."""
