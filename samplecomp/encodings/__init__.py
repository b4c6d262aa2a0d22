"""Encodings of "a scheme of this size exists", to ask your own questions with. See docs/encodings.md."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
