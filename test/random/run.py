#!/usr/bin/env python3
"""Runs random valid models in several ways, and checks that the results agree.

Each model runs as plain C at -O0, and then with other targets, passes, layouts, tiles and thread counts.
A seed decides both the model and those ways.
"""

import argparse
import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import harness
from harness import Failure, Fields
from model import Dice, Line, Model
from statements import generate

# Real fields are built to be of size 1, so one that happens to cancel is judged on that scale.
LEAST_SCALE = 1
F32_TOLERANCE = 2e-5
F64_TOLERANCE = 1e-12
OPENCL_SHARE = 0.2


@dataclass(frozen=True)
class Way:
    program: Path
    options: tuple[str, ...] = ()
    tile: str = ""
    threads: int = 1

    def command(self, file: Path) -> list[str]:
        return [str(self.program), "run", str(file), *self.options, *[f"--tile={self.tile}"] * bool(self.tile)]

    def run(self, file: Path, outputs: Sequence[str]) -> Fields:
        return harness.run_model(self.command(file), outputs, environment={"OMP_NUM_THREADS": str(self.threads)}).fields


@dataclass(frozen=True)
class Comparison:
    way: Way
    against: Way
    exact: bool = False


@dataclass(frozen=True)
class Finding:
    comparison: Comparison
    culprit: Way
    message: str

    def kind(self) -> tuple[Way, str]:
        """What must stay the same while a model shrinks."""
        if " differs at " in self.message:
            return self.culprit, "differs"
        return self.culprit, re.sub(r"\S*/\S*|\d+", "", self.message.splitlines()[0])


class Tester:
    def __init__(self, options: argparse.Namespace, folder: Path):
        self.options, self.folder = options, folder
        self.baseline = Way(options.stencilc, ("--target=c", "-O0"))
        listing = harness.execute([options.stencilc, "--list-passes"])
        self.passes = [line.split()[0] for line in listing.splitlines()[1:] if line.strip()]

    def optimised(self, dice: Dice, target: str) -> Way:
        passes = ",".join(dice.some(self.passes, dice.choice([0.3, 0.6, 0.85])))
        options = [f"--target={target}", dice.choice(["-O2", f"--passes={passes}"])]
        layout = dice.choice(["", "--layout=rows", "--layout=folded"])
        return Way(self.options.stencilc, (*options, *[layout] * bool(layout and target != "opencl")))

    def comparisons(self, seed: int, model: Model) -> list[Comparison]:
        """The dice fall the same way whichever targets are wanted."""
        dice = Dice(f"ways {seed}")

        def tiled(way: Way) -> Way:
            tile = [dice.randint(1, 6), *(dice.randint(1, axis.size + 2) for axis in model.space)]
            return replace(way, tile=",".join(map(str, tile)), threads=dice.choice([1, 2, 3, 5]))

        target = dice.weighted({"openmp": 5, "c": 1})
        host, device = self.optimised(dice, target), self.optimised(dice, "opencl")
        first, second = tiled(host) if dice.chance(0.7) else replace(host, threads=2), tiled(host)
        wanted, found = self.options.targets, []
        if self.options.reference:
            found.append(Comparison(self.baseline, Way(self.options.reference)))
        if target in wanted:
            found += [Comparison(first, self.baseline), Comparison(second, first, exact=True)]
        if "opencl" in wanted and (dice.chance(OPENCL_SHARE) or wanted == ["opencl"]):
            found.append(Comparison(device, self.baseline))
        return found or [Comparison(self.baseline, self.baseline)]

    def find(self, seed: int, model: Model, deleted: set[Line], comparisons: Sequence[Comparison]) -> Finding | None:
        file, text = self.folder / f"random{seed}.stn", model.text(deleted)
        file.write_text(text)
        tolerance = F32_TOLERANCE if "f32" in text else F64_TOLERANCE
        results: dict[Way, Fields] = {}
        for comparison in comparisons:
            way = comparison.against
            try:
                for way in (comparison.against, comparison.way):
                    if way not in results:
                        results[way] = way.run(file, model.outputs(deleted))
                allowed = 0 if comparison.exact else tolerance
                harness.compare_fields(results[way], results[comparison.against], allowed, LEAST_SCALE)
            except Failure as failure:
                return Finding(comparison, way, str(failure))
        return None

    def report(self, seed: int, finding: Finding, text: str) -> str:
        file = Path(f"random{seed}.stn")
        if self.options.keep:
            self.options.keep.mkdir(parents=True, exist_ok=True)
            file = self.options.keep / file
            file.write_text(text)
        repeat = [sys.argv[0], str(self.options.stencilc), f"--targets={','.join(self.options.targets)}"]
        repeat += [f"--reference={self.options.reference}"] * bool(self.options.reference)
        lines = [f"seed {seed}: {finding.message}"]
        for label, way in (("in", finding.culprit), ("against", finding.comparison.against)):
            if label == "in" or way != finding.culprit:
                lines.append(f"  {label}: OMP_NUM_THREADS={way.threads} {shlex.join(way.command(file))}")
        lines.append(f"  repeat: {shlex.join(repeat)} --seed {seed} --count 1    (or --shrink {seed})")
        return "\n".join([*lines, text])

    def test(self, seed: int) -> str | None:
        model = generate(seed)
        finding = self.find(seed, model, set(), self.comparisons(seed, model))
        return self.report(seed, finding, model.text(set())) if finding else None

    def shrink(self, seed: int) -> str | None:
        """Deletes statements, then boundary rules and unused declarations, while the same failure stays."""
        model, deleted = generate(seed), set[Line]()
        finding = self.find(seed, model, deleted, self.comparisons(seed, model))
        if not finding:
            return None
        rules = [line for line in model.lines if line.text.startswith("boundary")]
        size = -1
        while size != len(deleted):
            size = len(deleted)
            for line in model.statements(deleted) + rules:
                for fewer in (model.with_unused(deleted | {line}), deleted | {line}):
                    if model.text(deleted | {line}) == model.text(deleted):
                        break
                    again = self.find(seed, model, fewer, [finding.comparison])
                    if again and again.kind() == finding.kind():
                        deleted, finding = fewer, again
        return self.report(seed, finding, model.text(deleted))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stencilc", type=lambda text: Path(text).absolute())
    parser.add_argument("--seed", type=int, default=1, help="of the first model; the others follow it")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--reference", type=Path, help="another program with the same `run` command, to compare with")
    parser.add_argument("--targets", type=harness.target_list, default=list(harness.TARGETS))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to write the models that fail")
    parser.add_argument("--shrink", type=int, metavar="SEED", help="make a failing model as small as possible")
    options = parser.parse_args()
    with harness.scratch_folder() as folder:
        tester = Tester(options, folder)
        if options.shrink is not None:
            return harness.run_all(tester.shrink, [options.shrink], 1)
        return harness.run_all(tester.test, range(options.seed, options.seed + options.count), options.jobs)


if __name__ == "__main__":
    sys.exit(main())
