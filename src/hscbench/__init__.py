"""hscbench: a reproducible benchmark of image clustering."""

import lazy_loader

__version__ = "0.3.0"

# Imported on first use, so that a job pays only for the libraries that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
