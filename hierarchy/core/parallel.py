"""Compiled kernels, and the threads that run them side by side."""

import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Job = TypeVar("Job")
Result = TypeVar("Result")

# Kernels work in arrays that they are given, so numba need not count references in their loops.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL. It cannot allocate arrays."""
    # Numba renews its cache when a kernel's own file changes, but not when code inlined from a neighbour
    # does. It files a kernel under its qualified name, so that carries a checksum of the whole folder.
    sources = sorted(Path(function.__code__.co_filename).parent.glob("*.py"))
    function.__qualname__ += f"_{zlib.crc32(b''.join(source.read_bytes() for source in sources)):08x}"
    return cast(Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A part of kernels, which only they can call."""
    return cast(Function, numba.extending.register_jitable(forceinline=True, **_OPTIONS)(function))


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    work: Callable[[Job], Result], jobs: Sequence[Job], *, most: int | None = None
) -> Iterator[Result]:
    """Do the jobs on all cores, or on `most` of them, and give their results in order."""
    threads = min(cores(), len(jobs), len(jobs) if most is None else most)
    if threads <= 1:
        yield from map(work, jobs)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, jobs)
