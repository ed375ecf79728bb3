#!/usr/bin/env python3
"""Times every example on every target, small and large, beside the copy bandwidth of the same run."""

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "docs" / "examples"
COPIED_BYTES_PER_POINT = 8

# The examples' own sizes are the small ones. Axes that are declared by extent keep their step stable here.
LARGE = {
    "shot": "nx=6401 nz=2401 nt=100 dt=0.125",
    "elastic": "nx=4001 nz=2001 nt=40",
    "fwi-gradient": "nx=1501 nz=1001 nt=100",
    "implicit-vertical": "nx=500 ny=500 nz=70 nt=20",
    "lattice-boltzmann": "nx=2001 ny=1001 nt=40",
    "maxwell": "nx=251 ny=251 nz=251 nt=30",
    "multigrid": "nx=257 ny=257",
    "shallow-water": "nx=3001 ny=2001 nt=40",
}


def measure(command: list[str]) -> tuple[float, str]:
    """The seconds of a whole cached run, and its profile."""
    subprocess.run([*command, "--steps=0..0"], check=True, capture_output=True)
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    return seconds, subprocess.run([*command, "--profile"], check=True, capture_output=True, text=True).stdout


def rate(profile: str, line: str) -> float:
    """The highest GPts/s on the lines that start so."""
    return max(float(found) for found in re.findall(rf"^{line}.* ([0-9.]+) GPts/s", profile, re.MULTILINE))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stencilc")
    parser.add_argument("names", nargs="*", help="examples; default: all")
    parser.add_argument("--targets", default="c,openmp,opencl")
    options = parser.parse_args()
    print(f"{'':20}{'':8}{'small: s':>10}{'GPts/s':>8}{'large: s':>10}{'GPts/s':>8}")
    for target in options.targets.split(","):
        run = [options.stencilc, "run", f"--target={target}"]
        copied = rate(measure([*run, str(HERE / "copy.stn")])[1], "nest_copy") * COPIED_BYTES_PER_POINT
        print(f"{'copy':20}{target:8}{copied:10.1f} GB/s", flush=True)
        for name in options.names or sorted(model.stem for model in EXAMPLES.glob("*.stn")):
            line = f"{name:20}{target:8}"
            for sizes in ("", LARGE[name]):
                settings = [f"--set={size}" for size in sizes.split()]
                seconds, profile = measure([*run, str(EXAMPLES / f"{name}.stn"), *settings])
                line += f"{seconds:10.3f}{rate(profile, 'total'):8.2f}"
            print(line, flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
