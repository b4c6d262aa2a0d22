"""The search under a loss and for agnostic regression: a local search finds schemes, and SAT refutes sizes."""
