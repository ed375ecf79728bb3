"""A generated model: what it declares, and its text as a tree of lines that can be deleted one by one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: Mapping[Item, float]) -> Item:
        return self.choices(list(weights), list(weights.values()))[0]

    def some(self, items: Sequence[Item], probability: float = 0.5) -> list[Item]:
        """At least one of the items, in their order."""
        return [item for item in items if self.chance(probability)] or [self.choice(items)]

    def real(self, low: float, high: float) -> str:
        return f"{self.uniform(low, high):.3f}"


@dataclass(frozen=True)
class Axis:
    name: str
    size: int
    kind: str = "space"  # or "plain", "range", "points"
    first: int = 0
    spacing: float = 1
    origin: float = 0


@dataclass(frozen=True)
class Field:
    name: str
    axes: tuple[Axis, ...]
    half: frozenset[Axis] = frozenset()
    type: str = ""
    mean: str = ""
    region: str = ""
    direction: int = 0  # of the loops that advance it
    every: str = ""  # "1" for a history that keeps every step
    material: bool = False  # positive, and never assigned

    @property
    def integer(self) -> bool:
        return self.type[:1] in ("i", "u")

    @property
    def space(self) -> list[Axis]:
        return [axis for axis in self.axes if axis.kind == "space"]


@dataclass(frozen=True)
class Group:
    """A vector or a tensor."""

    name: str
    rank: int
    direction: int
    components: tuple[Field, ...]


@dataclass(eq=False)
class Line:
    text: str
    body: list["Line"] | None = None
    about: str = ""  # the name that a declaration or a boundary rule is for
    outputs: Sequence[str] = ()

    def render(self, deleted: set["Line"], indent: str = "") -> str:
        if self in deleted:
            return ""
        if self.body is None:
            return f"{indent}{self.text}\n"
        inner = "".join(line.render(deleted, indent + "  ") for line in self.body)
        opening = self.text if "{" in self.text else f"{self.text} {{"
        return f"{indent}{opening}\n{inner}{indent}}}\n"

    def descendants(self, deleted: set["Line"]) -> Iterator["Line"]:
        for line in self.body or []:
            if line not in deleted:
                yield line
                yield from line.descendants(deleted)


@dataclass
class Model:
    precision: str
    order: int
    steps: int
    space: list[Axis] = field(default_factory=list)
    others: list[Axis] = field(default_factory=list)
    periodic: list[Axis] = field(default_factory=list)
    regions: list[str] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    names: int = 0

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def axes(self, kind: str) -> list[Axis]:
        return [axis for axis in self.others if axis.kind == kind]

    def text(self, deleted: set[Line]) -> str:
        return "".join(line.render(deleted) for line in self.lines)

    def outputs(self, deleted: set[Line]) -> list[str]:
        return [name for line in self.lines if line not in deleted for name in line.outputs]

    def statements(self, deleted: set[Line]) -> list[Line]:
        return [inner for line in self.lines for inner in line.descendants(deleted)]

    def with_unused(self, deleted: set[Line]) -> set[Line]:
        """The deleted lines, and the declarations that no other line needs."""
        unused, needed = set(deleted), set[str]()
        for line in reversed(self.lines):
            if line.about and line.about not in needed:
                unused.add(line)
            else:
                needed.update(re.findall(r"\w+", line.render(deleted)))
        return unused
