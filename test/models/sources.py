"""Models that are compiled but not run: those in the docs, and the C that models become."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from case import ROOT, Runner
from harness import execute


def documented_models() -> Iterator[tuple[str, str]]:
    """The place and text of each block of the docs that is marked as a model."""
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text()
        for block in re.finditer(r"^```stn\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start()) + 1
            yield f"{page.name}:{line}", block[1]


def compiles(text: str, run: Runner) -> None:
    model = run.folder / "model.stn"
    model.write_text(text)
    execute([run.stencilc, model, "-o", run.folder / "out.c"])


def builds_without_warnings(model: Path, target: str, run: Runner) -> None:
    source = run.folder / "out.c"
    execute([run.stencilc, model, "-o", source, "--main", f"--target={target}"])
    flags = shlex.split(execute([run.stencilc, "flags", "--main", f"--target={target}"]))
    for compiler in ("gcc", "clang"):
        execute([compiler, "-Wall", "-Wextra", "-Werror", source, "-o", run.folder / "program", *flags])
