"""`falsify`: a search for a sample that a scheme fails on. `checking.by_samples` judges each one."""
