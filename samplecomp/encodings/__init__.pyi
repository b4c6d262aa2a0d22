from .encoding import Encoding
from .exchange import read_model, write_encoding

__all__ = ["Encoding", "read_model", "write_encoding"]
