"""What a test of compiled models is given: a way to run a model and to check its fields."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import harness
import numpy as np
from harness import Failure, Fields, Result
from numpy.typing import ArrayLike

MODELS = Path(__file__).resolve().parent
ROOT = MODELS.parents[1]
EXAMPLES = ROOT / "docs" / "examples"

# Errors allowed, over the largest wanted magnitude.
F32 = 1e-5
F64 = 1e-12


@dataclass(frozen=True)
class Runner:
    """One way to run models: a target, its options and an environment."""

    stencilc: Path
    folder: Path
    options: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)
    race_log: Path | None = None  # if given, programs run under Oclgrind

    def result(
        self, model: Path, outputs: Sequence[str], *options: str, inputs: Mapping[str, np.ndarray] | None = None
    ) -> Result:
        simulator = ["oclgrind", "--data-races", "--log", str(self.race_log)] if self.race_log else []
        command = [*simulator, str(self.stencilc), "run", str(model), *self.options, *options]
        result = harness.run_model(command, outputs, inputs, self.environment)
        if self.race_log:
            require(self.race_log.exists(), "the model did not run on Oclgrind's device")
            report = self.race_log.read_text().strip()
            require(not report, f"Oclgrind reports: {report[:2000]}")
        return result

    def fields(self, model: Path, outputs: str, inputs: Fields | None = None, **settings: float) -> Fields:
        options = [f"--set={name}={value}" for name, value in settings.items()]
        return self.result(model, outputs.split(), *options, inputs=inputs).fields

    def expect(
        self,
        model: Path,
        wanted: Mapping[str, ArrayLike],
        tolerance: float,
        inputs: Fields | None = None,
        **settings: float,
    ) -> None:
        """Runs a model, and reports every field that is not as wanted."""
        got, problems = self.fields(model, " ".join(wanted), inputs, **settings), []
        for name, values in wanted.items():
            try:
                harness.compare(name, got[name], np.asarray(values), tolerance)
            except Failure as failure:
                problems.append(str(failure))
        require(not problems, "\n  ".join(problems))

    def refuses(self, model: Path, words: str, *options: str, inputs: Fields | None = None) -> None:
        try:
            self.result(model, [], *options, inputs=inputs)
        except Failure as failure:
            require(str(failure).startswith("exit 1:") and words in str(failure), f"wanted '{words}' in {failure}")
        else:
            raise Failure(f"the run succeeded, but should have failed with '{words}'")


Check = Callable[[Runner], None]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Failure(problem)


def noise(*shape: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng([seed, *shape]).uniform(-1, 1, shape)


def shifted(values: np.ndarray, *offsets: int) -> np.ndarray:
    """What a read at these offsets gives under the `zero` rule."""
    reach = max(map(abs, offsets))
    window = tuple(slice(reach + offset, reach + offset + n) for offset, n in zip(offsets, values.shape, strict=True))
    return np.pad(values, reach)[window]
