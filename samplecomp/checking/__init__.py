"""The trusted core: every rule that a claim rests on. It imports only `core`, `runtime` and the proof checker.

Read it in this order:

1. `definitions` and `by_samples`: what a scheme is, stated sample by sample.
2. `results`: what it takes for a result to hold.
3. `schemes`, `closed_forms`, `tables` and `coverage`: the upper end.
4. `bounds`, and the modules that it calls: the lower end.

`kernels` holds the fast loops. Each computes something that its caller states plainly, and is tested against that.
"""
