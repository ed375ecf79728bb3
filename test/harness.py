"""What the end-to-end tests share: running stencilc, comparing arrays and counting results."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

TARGETS = ("c", "openmp", "opencl")
TIMEOUT_SECONDS = 300
QUICK_CFLAGS = "-O1 -march=native"

Item = TypeVar("Item")
Fields = dict[str, np.ndarray]


class Failure(Exception):
    """A test found something wrong. The message says what."""


@dataclass
class Result:
    fields: Fields
    output: str


def execute(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    """Returns what the command wrote to either stream. It must exit with status 0."""
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        env={**os.environ, **(environment or {})},
        start_new_session=True,
    ) as child:
        try:
            output = child.communicate(timeout=TIMEOUT_SECONDS)[0]
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            raise Failure(f"no answer in {TIMEOUT_SECONDS} s") from None
    if child.returncode != 0:
        raise Failure(f"exit {child.returncode}: {output.strip()[:2000]}")
    return output


def run_model(
    command: Sequence[str | Path],
    outputs: Iterable[str],
    inputs: Mapping[str, np.ndarray] | None = None,
    environment: Mapping[str, str] | None = None,
) -> Result:
    """Completes a `stencilc run` command with files for the inputs and outputs, and runs it."""
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{name}.npy") for name in outputs}
        options = [f"--out={name}={file}" for name, file in files.items()]
        for name, values in (inputs or {}).items():
            file = Path(folder, f"in-{name}.npy")
            np.save(file, values)
            options.append(f"--in={name}={file}")
        output = execute([*command, *options], environment)
        if missing := [name for name, file in files.items() if not file.exists()]:
            raise Failure(f"{missing[0]} was not written")
        return Result({name: np.load(file) for name, file in files.items()}, output)


def compare(name: str, got: np.ndarray, want: np.ndarray, tolerance: float, least_scale: float = 0) -> None:
    """Integers must be equal. Reals may differ by `tolerance` times the largest wanted magnitude."""
    if got.shape != want.shape:
        raise Failure(f"{name} has shape {got.shape}, expected {want.shape}")
    if got.dtype.kind == "f":
        scale = max(float(np.abs(want).max(initial=0)), least_scale)
        wrong = ~(np.abs(got.astype(np.float64) - want) <= tolerance * scale)
    else:
        wrong = got != want
    if wrong.any():
        first = tuple(int(i) for i in np.argwhere(np.atleast_1d(wrong))[0][: got.ndim])
        raise Failure(
            f"{name} differs at {wrong.sum()} of {wrong.size} entries; "
            f"{name}{list(first)} is {got[first]!s}, expected {want[first]!s}"
        )


def compare_fields(got: Fields, want: Fields, tolerance: float, least_scale: float = 0) -> None:
    for name, values in want.items():
        if got[name].dtype != values.dtype:
            raise Failure(f"{name} has type {got[name].dtype}, expected {values.dtype}")
        compare(name, got[name], values, tolerance, least_scale)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder, which also holds the caches of every program that is run meanwhile."""
    with tempfile.TemporaryDirectory(prefix="stencilc-test-") as folder:
        os.environ["STENCILC_CACHE"] = f"{folder}/cache"
        os.environ["POCL_CACHE_DIR"] = f"{folder}/pocl"
        os.environ.setdefault("CFLAGS", QUICK_CFLAGS)
        yield Path(folder)


def target_list(text: str) -> list[str]:
    targets = text.split(",")
    if not set(targets) <= set(TARGETS):
        raise ValueError(text)
    return targets


def run_all(test: Callable[[Item], str | None], items: Sequence[Item], jobs: int) -> int:
    """Prints the report of each test that returns one, and then the totals. Returns an exit status."""
    failed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for report in pool.map(test, items):
            if report:
                failed += 1
                print(report, flush=True)
    print(f"{len(items) - failed} passed, {failed} failed")
    return int(failed > 0 or not items)
