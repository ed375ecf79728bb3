#!/usr/bin/env python3
"""Compiles and runs models, and checks them against known answers.

A test is named GROUP/CHECK/WAY, such as examples/maxwell/opencl. A NAME selects the tests whose names contain it.
The groups are examples, features, tiles, shapes, docs and warnings.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import examples
import features
import harness
import shapes
import sources
import tiling
from case import EXAMPLES, MODELS, Check, Runner

SANITIZERS = {
    "CFLAGS": "-O1 -g -fsanitize=address,undefined",
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "halt_on_error=1:exitcode=99",
}
SANITIZED = [features.boundaries, features.points, features.algebra, features.statements, examples.maxwell]
SIMULATED = [features.pitfalls, features.points, features.algebra, features.statements, features.levels]
UNOPTIMISED_ON_DEVICE = [features.pitfalls, features.statements]


@dataclass(frozen=True)
class Test:
    name: str
    check: Check
    options: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    simulated: bool = False

    def run(self, stencilc: Path, scratch: Path) -> str | None:
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            folder = Path(name)
            race_log = folder / "oclgrind.log" if self.simulated else None
            try:
                self.check(Runner(stencilc, folder, self.options, self.environment, race_log))
            except harness.Failure as failure:
                return f"{self.name}: {failure}"
        return None


def known_answers(check: Check, target: str) -> Iterator[Test]:
    name, option = f"{check.__module__}/{check.__name__}/{target}", f"--target={target}"
    yield Test(name, check, (option, "-O2"))
    if target == "c" or (target == "opencl" and check in UNOPTIMISED_ON_DEVICE):
        yield Test(f"{name}-O0", check, (option, "-O0"))
    if target == "openmp" and check in SANITIZED:
        yield Test(f"{name}-sanitized", check, (option, "-O2"), SANITIZERS)
    if target == "opencl" and check in SIMULATED:
        yield Test(f"{name}-oclgrind", check, (option, "-O2"), simulated=True)


def tiles() -> Iterator[Test]:
    for model in tiling.MODELS_TO_TILE:
        for layout in ("rows", "folded"):
            yield Test(f"tiles/{model.name}/{layout}", model.check, ("--target=openmp", f"--layout={layout}"))
        wide = {"CFLAGS": "-O1 -Wno-psabi -DSTN_VECTOR_BYTES=64"}
        yield Test(f"tiles/{model.name}/avx512-bricks", model.check, ("--target=openmp",), wide)
        yield Test(f"tiles/{model.name}/strict", model.check_strict, ("--target=openmp",))
    yield Test("tiles/slabs/sanitized", tiling.MODELS_TO_TILE[2].check, ("--target=openmp",), SANITIZERS)


def streams() -> Iterator[Test]:
    yield Test("shapes/explains/opencl", shapes.explains, ("--target=opencl",))
    for stream in shapes.STREAMS:
        yield Test(f"shapes/{stream.name}/opencl", stream.check, ("--target=opencl",))
        yield Test(f"shapes/{stream.name}/oclgrind", stream.check, ("--target=opencl",), simulated=True)


def all_tests(targets: Sequence[str]) -> Iterator[Test]:
    for check in [*features.CHECKS, *examples.CHECKS]:
        for target in targets:
            yield from known_answers(check, target)
    if "openmp" in targets:
        yield from tiles()
    if "opencl" in targets:
        yield from streams()
    for place, text in sources.documented_models():
        yield Test(f"docs/{place}", partial(sources.compiles, text))
    for model in [*sorted(EXAMPLES.glob("*.stn")), *sorted(MODELS.glob("*.stn"))]:
        for target in targets:
            yield Test(f"warnings/{model.stem}/{target}", partial(sources.builds_without_warnings, model, target))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stencilc", type=lambda text: Path(text).absolute())
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--targets", type=harness.target_list, default=list(harness.TARGETS))
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_intermixed_args()
    tests = [test for test in all_tests(options.targets) if any(name in test.name for name in options.names or [""])]
    with harness.scratch_folder() as scratch:
        return harness.run_all(lambda test: test.run(options.stencilc, scratch), tests, options.jobs)


if __name__ == "__main__":
    sys.exit(main())
