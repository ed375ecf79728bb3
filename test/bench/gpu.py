#!/usr/bin/env python3
"""Times the models of test/bench/gpu on an OpenCL device, untuned, beside the bandwidth of a copy.

STENCILC_DEVICE chooses the device. The one-sweep limit is that bandwidth over the bytes that a step must move
for each point, if every array is read once and every result is written once.
"""

import argparse
import math
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

MODELS = Path(__file__).resolve().parent / "gpu"
CUBE, UNEVEN = (512, 512, 512), (451, 403, 517)
SHRINK_ON_CPU = 64  # times fewer points


@dataclass(frozen=True)
class Case:
    name: str
    model: str
    sizes: tuple[int, ...]
    steps: int
    swept_bytes: int
    options: tuple[str, ...] = ()


COPY = Case("copy", "copy", CUBE, 100, 8, ("--shape=flat",))
ROUND = [
    Case("heat", "heat", CUBE, 240, 8),
    Case("heat2d", "heat2d", (16384, 16384), 240, 8),
    Case("acoustic", "acoustic", CUBE, 100, 20),
    Case("tti", "tti", CUBE, 40, 48),
    Case("elastic", "elastic", (384, 384, 384), 40, 128),
]
CASES = [
    *ROUND,
    *(replace(case, sizes=UNEVEN if len(case.sizes) == 3 else (15013, 17389)) for case in ROUND),
    Case("acoustic, order 4", "acoustic", CUBE, 100, 20, ("-Daccuracy=4",)),
    Case("acoustic, order 16", "acoustic", CUBE, 100, 20, ("-Daccuracy=16",)),
    Case("acoustic, f64", "acoustic64", CUBE, 50, 40),
    Case("patterns", "patterns", CUBE, 120, 16),
    Case("density", "density", CUBE, 50, 20, ("-Daccuracy=4",)),
]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(stencilc: str, case: Case, program: Path) -> Path:
    source = program.with_suffix(".c")
    output_of(stencilc, MODELS / f"{case.model}.stn", "--target=opencl", "--name=timed", "-o", source, *case.options)
    flags = shlex.split(output_of(stencilc, "flags", "--target=opencl"))
    output_of("cc", MODELS / "host.c", source, *flags, "-o", program)
    return program


def rate(program: Path, case: Case) -> float:
    """The median GPts/s."""
    kernel = re.findall(r"^kernel (\w+)", (MODELS / f"{case.model}.stn").read_text(), re.MULTILINE) or ["forward"]
    axes = [f"n{axis}={size}" for axis, size in zip("xyz", case.sizes, strict=False)]
    seconds = map(float, output_of(program, kernel[0], f"nt={case.steps}", *axes).split())
    return 1e-9 * math.prod(case.sizes) * case.steps / statistics.median(seconds)


def shrunk(case: Case) -> Case:
    sizes = tuple(round(size / SHRINK_ON_CPU ** (1 / len(case.sizes))) for size in case.sizes)
    return replace(case, sizes=sizes, steps=case.steps // 10)


def device_name(stencilc: str) -> str:
    sizes = [f"--set={name}=1" for name in ("nx", "ny", "nz", "nt")]
    command = [stencilc, "run", str(MODELS / "copy.stn"), "--target=opencl", *sizes]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr.strip().splitlines()[-1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stencilc")
    parser.add_argument("names", nargs="*", help="only the cases whose names start so")
    parser.add_argument("--shape", help="force this shape of kernel")
    options = parser.parse_args()
    cases = [case for case in CASES if case.name.startswith(tuple(options.names or [""]))]
    forced = (f"--shape={options.shape}",) if options.shape else ()
    cases = [COPY, *(replace(case, options=case.options + forced) for case in cases)]
    device = device_name(options.stencilc)
    if "(GPU," not in device:
        cases = [shrunk(case) for case in cases]
    print(device)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        programs = list(pool.map(lambda i: build(options.stencilc, cases[i], Path(folder, f"m{i}")), range(len(cases))))
        bandwidth = rate(programs[0], cases[0]) * COPY.swept_bytes
        print(f"a copy moves {bandwidth:.0f} GB/s\n{'':20}{'size':>16}{'GPts/s':>10}{'of the one-sweep limit':>24}")
        for program, case in zip(programs[1:], cases[1:], strict=True):
            measured, size = rate(program, case), "x".join(map(str, case.sizes))
            share = measured * case.swept_bytes / bandwidth
            print(f"{case.name:20}{size:>16}{measured:10.2f}{share:24.0%}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
