"""A result as a Lean theorem. `SampleComp/` holds the definitions and the proved checkers; Python adds only data."""
