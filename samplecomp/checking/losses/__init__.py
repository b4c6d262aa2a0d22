"""The checks for a loss and for agnostic regression. Read `samples`, then `tables`, then `reference`."""
