"""The search for stable schemes.

`core` lists the samples that are left to serve, by size. `cdcl` refutes them or serves them by SAT, `cover` serves them
by local search, and `table` writes out the scheme. `restrictions` applies both to the `crowded` points of a class.
"""
