"""Time tiling: neither the tile nor the number of threads changes a single bit."""

import re
from dataclasses import dataclass, replace
from random import Random

from case import F32, MODELS, Runner, require
from harness import Failure, compare_fields


@dataclass(frozen=True)
class Tiled:
    name: str
    shape: tuple[int, ...]
    outputs: str

    def check(self, run: Runner) -> None:
        model, outputs, dice = MODELS / "tiles" / f"{self.name}.stn", self.outputs.split(), Random(self.name)
        untiled = run.result(model, outputs, ",".join(map(str, ["--tile=1", *self.shape]))).fields
        compare_fields(untiled, replace(run, options=("--target=c", "-O0")).result(model, outputs).fields, F32)
        for threads in (1, 2, 3, 7) * 2:
            tile = ",".join(map(str, [dice.randint(2, 9), *(dice.randint(1, n) for n in self.shape)]))
            threaded = replace(run, environment={**run.environment, "OMP_NUM_THREADS": str(threads)})
            try:
                result = threaded.result(model, outputs, f"--tile={tile}", "--profile")
                compare_fields(result.fields, untiled, 0)
                deepest = re.search(r"deepest tile: (\d+) steps", result.output)
                require(deepest and int(deepest[1]) > 1, f"time was not tiled:\n{result.output}")
            except Failure as failure:
                raise Failure(f"with --tile={tile} on {threads} threads: {failure}") from None

    def check_strict(self, run: Runner) -> None:
        """With --strict-fp, no pass changes a bit either."""
        model, outputs = MODELS / "tiles" / f"{self.name}.stn", self.outputs.split()
        plain = run.result(model, outputs, "--strict-fp", "-O0").fields
        compare_fields(run.result(model, outputs, "--strict-fp", "--tile=3,8,16").fields, plain, 0)


MODELS_TO_TILE = [
    Tiled("survey", (37, 29, 43), "u traces slices thinned"),
    Tiled("staggered", (83, 131), "v.x v.z s.xx s.xz s.zz traces frames"),
    Tiled("slabs", (31, 27, 39), "p v.x v.y v.z px pz vx vz traces"),
    Tiled("imaging", (101, 77), "u v image traces echoes saved"),
    Tiled("drift", (29, 41, 23), "u traces faces"),
]
