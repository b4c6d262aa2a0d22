"""The weight table: a lower bound from weights on all samples."""
