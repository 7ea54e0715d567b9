"""The ways in which a run can end badly."""

import errno
import os
import re
import sys

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141
LEAST_MEMORY, ROOMY_MEMORY = 350 * 2**20, 4 * 2**30  # of address space
LESS_MEMORY = "Use a smaller board, or fewer players."
NO_MEMORY = f"There is not enough memory for this. {LESS_MEMORY}"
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


def prepare_for_a_memory_cap() -> None:
    """OpenBLAS waits for ever for a buffer that it cannot get, so it gets its buffers first."""
    if sys.platform != "linux":
        return
    import resource

    if (cap := resource.getrlimit(resource.RLIMIT_AS)[0]) == resource.RLIM_INFINITY:
        return
    if cap < LEAST_MEMORY:
        raise MemoryError
    if cap < ROOMY_MEMORY:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        import numpy as np
        from scipy.linalg import blas

        square = np.ones((256, 256))
        blas.dgemm(1.0, square @ square, square)


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument."""
    is_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or is_on_windows
