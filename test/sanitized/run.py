#!/usr/bin/env python3
"""Runs a compiler built with ASan and UBSan over every model in test/ and docs/.

It must print just what the ordinary build prints. That catches a sanitizer's report, and also any output that
depends on addresses or on uninitialised memory.
"""

import argparse
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "test"))

import harness

WAYS = (
    "--emit=ast",
    "--emit=equations",
    "--emit=clusters",
    "--emit=iet",
    "--target=c -O0 -o -",
    "--target=openmp --explain --main -o -",
    "--target=openmp --layout=folded -o -",
    "--target=opencl -o -",
)


def outcome(command: list[str | Path]) -> tuple[int, bytes, bytes]:
    done = subprocess.run(command, capture_output=True, check=False, timeout=harness.TIMEOUT_SECONDS)
    return done.returncode, done.stdout, done.stderr


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ordinary", type=Path)
    parser.add_argument("sanitized", type=Path)
    options = parser.parse_args()

    def test(model: Path) -> str | None:
        for way in WAYS:
            found = outcome([options.sanitized, model, *way.split()])
            if found[0] not in (0, 1) or found != outcome([options.ordinary, model, *way.split()]):
                return f"{model} {way}: exit {found[0]}, or another output\n{found[2].decode(errors='replace')}"
        return None

    models = sorted(model for folder in ("test", "docs") for model in (ROOT / folder).rglob("*.stn"))
    return harness.run_all(test, models, jobs=2)


if __name__ == "__main__":
    sys.exit(main())
