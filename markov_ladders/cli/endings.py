"""The ways in which a run can end badly."""

import errno
import re
import sys

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141
NO_MEMORY = "There is not enough memory for this. Use a smaller board, or fewer players."
_SIGNS_OF_NO_MEMORY = re.compile(
    "allocat|malloc|enough memory|out of memory|map segment|map zero-fill|start new thread"
    "|without setting an exception|without exception set",
    re.IGNORECASE,
)


def is_out_of_memory(error: BaseException | None) -> bool:
    """Libraries in C report it as many kinds of error, even as a failed import."""
    while error is not None:
        is_from_c = isinstance(error, ImportError | OSError | RuntimeError | SystemError)
        if isinstance(error, MemoryError) or (is_from_c and _SIGNS_OF_NO_MEMORY.search(str(error))):
            return True
        error = error.__cause__ or error.__context__
    return False


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument."""
    is_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or is_on_windows
