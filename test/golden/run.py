#!/usr/bin/env python3
"""Compares what the compiler prints for each model here with the files in the folder of the same name."""

import argparse
import difflib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPORTS = {f"{stage}.txt": f"--emit={stage}" for stage in ("ast", "equations", "clusters", "iet")} | {
    "explain.txt": "--explain"
}
TARGETS = ("c", "openmp", "opencl")


def generate(stencilc: Path, model: Path, folder: Path) -> None:
    for name, option in REPORTS.items():
        with (folder / name).open("wb") as report:
            subprocess.run([stencilc, model.name, option], cwd=HERE, stdout=report, check=True)
    for target in TARGETS:
        subprocess.run([stencilc, model.name, f"--target={target}", "-o", folder / f"{target}.c"], cwd=HERE, check=True)


def lines(file: Path) -> list[str]:
    return file.read_bytes().decode().splitlines(keepends=True) if file.exists() else []


def differences(expected: Path, found: Path) -> list[str]:
    names = sorted({file.name for folder in (expected, found) for file in folder.glob("*")})
    return [
        line
        for name in names
        for line in difflib.unified_diff(lines(expected / name), lines(found / name), f"{expected / name}", "generated")
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stencilc", type=Path)
    parser.add_argument("--update", action="store_true", help="rewrite the expected files")
    options = parser.parse_args()
    models = sorted(HERE.glob("*.stn"))
    failed = 0
    for model in models:
        expected = model.with_suffix("")
        with tempfile.TemporaryDirectory() as scratch:
            generate(options.stencilc.resolve(), model, Path(scratch))
            if options.update:
                if expected.exists():
                    shutil.rmtree(expected)
                shutil.copytree(scratch, expected)
            diff = differences(expected, Path(scratch))
        sys.stdout.writelines(diff)
        failed += bool(diff)
    print(f"golden: {len(models) - failed} passed, {failed} failed")
    if failed:
        print("If the change is meant, run `make update-golden`.")
    return 1 if failed or not models else 0


if __name__ == "__main__":
    sys.exit(main())
