"""Combinatorial dimensions of a class, each with a witness."""

import lazy_loader

# The names are listed in __init__.pyi and imported on first use, so that one dimension does not load the others.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
