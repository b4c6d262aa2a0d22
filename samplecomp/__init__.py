"""An exact solver for sample compression schemes.

>>> import samplecomp
>>> samplecomp.solve(samplecomp.load("warmuth"), samplecomp.Kind(labelled=False))
<Result for warmuth, unlabelled: optimal, lower 3, upper 3>
"""

import lazy_loader

from samplecomp.runtime.notebook import ShownInNotebooks as _ShownInNotebooks

# The names are listed in __init__.pyi and imported on first use, so that `import samplecomp` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _notebook_view(subject: object) -> str:
    from samplecomp.report.notebook import to_html

    return to_html(subject)


_ShownInNotebooks._view = _notebook_view
