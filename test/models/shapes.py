"""GPU shapes: a forced stream gives what unoptimised C gives, at awkward sizes, tiles and step counts."""

import re
from dataclasses import dataclass, replace

from case import F32, F64, MODELS, Runner, require
from harness import compare_fields, execute


@dataclass(frozen=True)
class Streamed:
    model: str
    shape: str
    tile: str  # the depth comes first
    outputs: str
    options: str = ""
    tolerance: float = F32

    @property
    def name(self) -> str:
        return f"{self.model}-{self.shape}-{self.tile}"

    def check(self, run: Runner) -> None:
        model, outputs, options = MODELS / "shapes" / f"{self.model}.stn", self.outputs.split(), self.options.split()
        wanted = Runner(run.stencilc, run.folder, ("--target=c", "-O0")).result(model, outputs, *options).fields
        forced = replace(run, options=(*run.options, f"--shape={self.shape}"))
        result = forced.result(model, outputs, *options, f"--tile={self.tile}", "--profile")
        compare_fields(result.fields, wanted, self.tolerance)
        used = re.search(r"last with --tile (\d+),", result.output)
        depth = None if self.shape == "flat" else self.tile.split(",")[0]
        require((used and used[1]) == depth, f"the wrong kernels ran:\n{result.output}")


def explains(run: Runner) -> None:
    model, output = MODELS / "shapes" / "tilted.stn", run.folder / "tilted.c"
    report = execute([run.stencilc, model, *run.options, "--explain", "-o", output])
    for remark in ("shape: staged, 1 step:", "over two steps: 'u' has a mirror", "tangent2"):
        require(remark in report, f"wanted '{remark}' in:\n{report}")


STREAMS = [
    Streamed("plate", "blocked", "4,17,16", "u readings", "--set=nx=61 --set=ny=54"),
    Streamed("leapfrog", "blocked", "2,11,16", "p v.x v.y", "--steps=2..10"),
    Streamed("reaction", "blocked", "2,5,6,8", "a b frames", "--set=ny=11", F64),
    Streamed("echo", "staged", "2,11,4,8", "u u[t-1] v traces returned", "--set=ny=10 --set=nx=27"),
    Streamed("tilted", "staged", "1,6,5,8", "u u[t-1]", "--set=nx=11"),
    Streamed("tilted", "flat", "1,6,5,8", "u u[t-1]", "--set=nx=11"),
]
