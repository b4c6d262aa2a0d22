"""A question under a loss in numbers: its samples and their costs, its messages, and its constraints."""
