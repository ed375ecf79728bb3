"""Random expressions that are valid at a given place.

A real expression is about as large as the fields that it reads, 1, and passes on their rounding errors
without magnifying them much. Only integers, which are exact, decide anything discontinuous.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import factorial

import numpy as np
from model import Axis, Dice, Field, Model

SMOOTH_FUNCTIONS = (
    "sin({})",
    "cos({})",
    "tanh({})",
    "atan({})",
    "erf({})",
    "abs({})",
    "(-{})",
    "exp(-{}^2)",
    "(sqrt(1 + {}^2) - 0.5)",
    "log(1 + abs({}))",
    "log10(2 + {}**2)",
    "tan(sin({}) / 2)",
    "asin(sin({}) / 2)",
    "(acos(cos({}) / 2) - 1)",
    "sinh(tanh({}))",
    "(cosh(sin({})) - 1)",
    "pow(2 + sin({}), -0.7)",
    "(1 + {}^2)^-2",
    "atan2({}, 1.5)",
)
SMOOTH_PAIRS = (
    "({0} * sin({1}))",
    "({0} * tanh({1}))",
    "({0} * {1} / 2)",
    "({0} / (1 + {1}^2))",
    "min({0}, {1})",
    "max({0}, {1}, -0.25)",
    "where({0} > {1}, {0}, {1})",
)
INTEGER_PAIRS = (
    "({0} + {1})",
    "({0} - {1})",
    "({0} % 50 * ({1} % 9))",
    "({0} % {1})",
    "idiv({0}, {1})",
    "min({0}, {1})",
    "max({0}, {1})",
    "abs({0} - {1})",
    "({0} + ({1} % 3 == 1))",
)


@dataclass(frozen=True)
class Place:
    """Where an expression is evaluated, and what it may use there."""

    fields: tuple[Field, ...]
    axes: tuple[Axis, ...] = ()
    half: frozenset[Axis] = frozenset()
    swept: frozenset[Axis] = frozenset()
    no_means: frozenset[Axis] = frozenset()  # axes along which the fields themselves decide the place
    advancing: frozenset[Field] = frozenset()
    timed: bool = False
    local: bool = False  # shifts only, so that a time loop can be tiled

    @property
    def space(self) -> list[Axis]:
        return [axis for axis in self.axes if axis.kind == "space"]

    def at(self, target: Field) -> "Place":
        return replace(self, axes=target.axes, half=target.half)

    def without(self, unwanted: Callable[[Field], object]) -> "Place":
        return replace(self, fields=tuple(field for field in self.fields if not unwanted(field)))


@dataclass(frozen=True)
class Term:
    text: str
    stored: frozenset[tuple[Axis, bool]] = frozenset()  # where its fields lie: on nodes, or between them

    def __str__(self) -> str:
        return self.text


def combine(template: str, *terms: Term) -> Term:
    return Term(template.format(*terms), frozenset().union(*(term.stored for term in terms)))


def level(offset: int) -> str:
    return f"t{offset:+}" if offset else "t"


def indexed(name: str, entries: Sequence[str]) -> str:
    return f"{name}[{', '.join(entries)}]" if entries else name


def taylor_norm(offsets: Sequence[float], derivative: int) -> float:
    """The sum of the magnitudes of the weights of a derivative."""
    moments = np.zeros(len(offsets))
    moments[derivative] = factorial(derivative)
    return float(np.abs(np.linalg.solve(np.vander(offsets, increasing=True).T, moments)).sum())


def sample_offsets(side: str, order: int, derivative: int, between: bool) -> list[float]:
    if side in ("left", "right"):
        return [k + between / 2 for k in range(order + derivative)]
    return [k + between / 2 for k in range(-12, 12) if abs(k + between / 2) <= (order + derivative - 1) / 2]


class Expressions:
    def __init__(self, dice: Dice, model: Model):
        self.dice, self.model = dice, model

    # Leaves

    def pattern(self, axes: Sequence[Axis], timed: bool = False) -> str:
        """A function of coordinates that differs much between neighbours."""
        terms = [f"{self.dice.real(0.4, 2.6)} * {self.dice.choice([a.name, f'index({a.name})'])}" for a in axes]
        if len(axes) > 1:
            terms.append(f"0.11 * index({axes[0].name}) * index({axes[-1].name})")
        if timed:
            terms.append(f"{self.dice.real(0.5, 2)} * t")
        return f"sin({' + '.join([*terms, self.dice.real(0.3, 2.8)])})"

    def fixed_index(self, axis: Axis, outside: int = 0) -> str:
        if axis.kind != "range" and self.dice.chance(0.4):
            return self.dice.choice([f"n{axis.name}-1", f"idiv(n{axis.name}, 2)", "0"])
        return str(axis.first + self.dice.randint(-outside, axis.size - 1 + outside))

    def general_index(self, axis: Axis, place: Place) -> str:
        """Any integer that does not vary along `axis`."""
        others = [other for other in place.axes if other != axis]
        if place.local or not others or axis.kind == "points" or self.dice.chance(0.4):
            return self.fixed_index(axis, outside=0 if axis.kind == "points" else 2)
        if self.dice.chance(0.5) and axis not in place.axes:
            return f"{self.signed(replace(place, no_means=frozenset()))} % {axis.size + 2} + {axis.first - 1}"
        return self.dice.choice(["{}", "2*{} - 1", "idiv({}, 2)"]).format(self.dice.choice(others).name)

    def entry(self, field: Field, axis: Axis, place: Place) -> tuple[str, bool | None]:
        """An index for one axis of a read, and whether the field then counts as staggered along it."""
        dice, name, half = self.dice, axis.name, axis in field.half
        if axis not in place.axes or (not place.local and dice.chance(0.03)):
            return f"{name} = {self.general_index(axis, place)}", None
        if half != (axis in place.half) and (not field.mean or axis in place.no_means or dice.chance(0.2)):
            return f"{name}{dice.choice([-3, -1, -1, 1, 1, 3]):+}/2", not half
        if axis.kind == "points" or dice.chance(0.6):
            return "", half
        if not place.local and axis.kind != "range" and dice.chance(0.12):
            return dice.choice(["{0} = n{0}-1-{0}", "{0} = 2*{0}", "{0} = idiv({0}, 2)", "{0}+width"]).format(
                name
            ), half
        return f"{name}{dice.choice([-4, -2, -1, -1, -1, 1, 1, 1, 2, 3]):+}", half

    def time_entry(self, field: Field, place: Place) -> str:
        if field.every:
            return self.dice.choice(["", "", "", "t-1", "t+1"])
        ahead = self.dice.weighted({0: 5, -1: 2, -2: 0.4, 1: 3 * (field in place.advancing)})
        return level(ahead * field.direction) if ahead * field.direction else ""

    def read(self, field: Field, place: Place) -> Term:
        entries = {axis: self.entry(field, axis, place) for axis in field.axes}
        written = [self.time_entry(field, place), *(text for text, _ in entries.values())]
        stored = frozenset((axis, half) for axis, (_, half) in entries.items() if half is not None)
        return Term(indexed(field.name, [text for text in written if text]), stored)

    def pick(self, place: Place, wanted: Callable[[Field], bool]) -> Field | None:
        """Favours the fields that advance, and those with the same axes as the place."""
        weights = {
            field: (1 + 2 * (field in place.advancing)) * (5 if set(field.axes) == set(place.axes) else 1)
            for field in place.fields
            if wanted(field) and (not place.local or field.material or set(field.axes) <= set(place.axes))
        }
        return self.dice.weighted(weights) if weights else None

    def real_leaf(self, place: Place) -> Term:
        field = self.pick(place, lambda field: not field.integer)
        if field and self.dice.chance(0.92):
            return self.read(field, place)
        return Term(self.pattern(place.axes, place.timed))

    def coefficient(self, place: Place) -> Term:
        """A factor of at most 1 that is the same at every step."""
        field = self.pick(place, lambda field: field.material)
        if not field or self.dice.chance(0.2):
            return Term(self.dice.choice(["gain", "(1 - gain / 4)", "(gain / (gain + dt / 8))", "0.875"]))
        template = self.dice.choice(["{0}", "{0}^2", "(1.5 / (2 + {0} * {1}))", "({0} / (1 + dt * {1}^2))", "cos({0})"])
        first = self.read(field, place)
        second = self.read(self.pick(place, lambda field: field.material) or field, place)
        return combine(template, first, second if "{1}" in template else first)

    # Integers

    def integer(self, place: Place, depth: int = 2) -> Term:
        dice = self.dice
        if depth > 0 and dice.chance(0.7):
            return combine(dice.choice(INTEGER_PAIRS), self.integer(place, depth - 1), self.integer(place, depth - 1))
        field = self.pick(place, lambda field: field.integer)
        if field and dice.chance(0.6):
            return self.read(field, place)
        indices = [f"index({axis.name})" for axis in place.axes] + ["index(t)"] * place.timed
        return Term(dice.choice([*indices, *indices, "width", str(dice.randint(0, 9)), f"({dice.randint(-9, -1)})"]))

    def signed(self, place: Place) -> str:
        """An integer to use in brackets: it reads one field, or none."""
        fields = [
            field
            for field in place.fields
            if field.integer and field.type != "u64" and set(field.axes) <= set(place.axes) - place.half
        ]
        fields = [field for field in fields if not field.half and not set(field.axes) & place.no_means]
        if fields and not place.half:
            return self.dice.choice(fields).name
        return f"(5 * {self.dice.choice(place.axes).name} + width)"

    def condition(self, place: Place) -> Term:
        dice = self.dice
        test = combine(f"{{}} % 3 {dice.choice(['==', '!=', '<', '>='])} 1", self.integer(place, 1))
        if dice.chance(0.3):
            return combine(dice.choice(["{} && {} > 2", "!({}) || {} <= 1"]), test, self.integer(place, 0))
        return test

    # Reals

    def real(self, place: Place, depth: int = 3) -> Term:
        if depth <= 0:
            return self.real_leaf(place)
        spatial, far = bool(place.space), not place.local
        forms: dict[Callable[[Place, int], Term], float] = {
            self.blend: 5,
            self.scaled: 3,
            self.function: 1.2,
            self.pair: 1.2,
            self.masked: 0.7,
            self.from_integer: 0.4,
            self.derivative: 5 * spatial,
            self.laplacian: 1.5 * spatial,
            self.repeated: 1.5 * spatial,
            self.range_stencil: 0.6 * spatial,
            self.time_derivative: 0.4 * bool(place.advancing),
            self.reduction: 0.5 * far,
            self.scan: 0.3 * far,
        }
        return self.dice.weighted(forms)(place, depth - 1)

    def blend(self, place: Place, depth: int) -> Term:
        share = self.dice.uniform(0.3, 0.8)
        template = f"({share:.2f} * {{}} {self.dice.choice('+-')} {1.1 - share:.2f} * {{}})"
        return combine(template, self.real(place, depth), self.real(place, self.dice.randint(0, depth)))

    def scaled(self, place: Place, depth: int) -> Term:
        return combine("({} * {})", self.coefficient(place), self.real(place, depth))

    def function(self, place: Place, depth: int) -> Term:
        return combine(self.dice.choice(SMOOTH_FUNCTIONS), combine("({})", self.real(place, depth)))

    def pair(self, place: Place, depth: int) -> Term:
        second = combine("({})", self.real(place, depth - 1))
        return combine(self.dice.choice(SMOOTH_PAIRS), self.real(place, depth), second)

    def masked(self, place: Place, depth: int) -> Term:
        return combine("where({}, {}, {})", self.condition(place), self.real(place, depth), self.real_leaf(place))

    def from_integer(self, place: Place, depth: int) -> Term:
        return combine("({} % 7 / 4 - 0.75)", self.integer(place, depth))

    def repeated(self, place: Place, depth: int) -> Term:
        """One expression at several shifts."""
        first, second = self.dice.choice(place.space).name, self.dice.choice(place.space).name
        template = self.dice.choice(
            [
                f"blur({{0}}, {first})",
                f"((({{0}})[{first}+1] - ({{0}})[{second}-1]) / 2)",
                f"(({{0}} + ({{0}})[{first}-2]) / 2)",
            ]
        )
        return combine(template, self.real(place, depth))

    def range_stencil(self, place: Place, depth: int) -> Term:
        axis = self.dice.choice(place.space).name
        return combine(f"sum(taps * ({{}})[{axis}{self.dice.choice('+-')}tap], tap)", self.real(place, min(depth, 1)))

    def time_derivative(self, place: Place, depth: int) -> Term:
        field = self.pick(place, lambda field: field in place.advancing and self.fits(field, place))
        if not field:
            return self.real(place, depth)
        forms = ["dt * diff({}, t) / 2", "dt * diff({}, t, side=left) / 2", "dt * diff({}, t, side=center)"]
        return combine(f"({self.dice.choice([*forms, 'dt^2 * diff({}, t, 2) / 4'])})", self.whole(field))

    @staticmethod
    def fits(field: Field, place: Place) -> bool:
        """Whether a real field can be read at the place with no index and no mean."""
        return not field.integer and set(field.axes) <= set(place.axes) and field.half == place.half & {*field.axes}

    @staticmethod
    def whole(field: Field) -> Term:
        return Term(field.name, frozenset((axis, axis in field.half) for axis in field.axes))

    def laplacian(self, place: Place, depth: int) -> Term:
        field = self.pick(place, lambda field: bool(field.space) and self.fits(field, place))
        if not field:
            return self.derivative(place, depth)
        scale = 0.25 / sum(axis.spacing**-2 for axis in field.space)
        form = self.dice.choice(["laplace({})", "laplace({})", "laplace({}, order=4)", "div(grad({}), side=half)"])
        return combine(f"({scale:.3f} * {form})", self.whole(field))

    def derivative(self, place: Place, depth: int) -> Term:
        dice = self.dice
        axis = dice.choice(place.space)
        here, between = axis in place.half, dice.chance(0.35)
        half = place.half ^ {axis} if between else place.half
        operand = self.real(replace(place, half=half, no_means=place.no_means | {axis}), dice.randint(0, depth))
        lattices = {staggered for along, staggered in operand.stored if along == axis}
        between_by_default = bool(lattices) and lattices != {here}
        if between_by_default and not between:
            return operand
        if between and not between_by_default:
            side = "half"
        else:
            side = dice.weighted({"": 6, "center": 0.5, "left": 1, "right": 1})
        options = self.given_weights(place, between) if not side and dice.chance(0.15) else self.taylor(side, between)
        return combine(options.replace("@", axis.name), operand)

    def taylor(self, side: str, between: bool) -> str:
        dice = self.dice
        derivative = dice.weighted({1: 6, 2: 3, 3: 0.4, 4: 0.4})
        sided = side in ("left", "right")
        order = dice.randint(1, 3) if sided else dice.choice([self.model.order] * 4 + [2, 4, 6])
        norm = taylor_norm(sample_offsets(side, order, derivative, between), derivative)
        options = f", {derivative}" * (derivative > 1) + f", side={side}" * bool(side)
        options += f", order={order}" * (order != self.model.order)
        return f"({1.2 / norm:.4f} * d@^{derivative} * diff({{}}, @{options}))"

    def given_weights(self, place: Place, between: bool) -> str:
        count = self.dice.choice([3, 5]) - between
        choices = ["gain", "-1", "1/2", "-0.75", self.pattern(place.axes)]
        weights = ", ".join(self.dice.choice(choices) for _ in range(count))
        return f"(d@ * diff({{}}, @, weights=[{weights}]) / {count - 1})"

    def anchored(self, anchor: Field, axes: Sequence[Axis], place: Place, depth: int) -> Term:
        """An operand that varies along `axes`, and is evaluated there where `anchor` is stored."""
        inner = replace(
            place,
            axes=(*place.axes, *(axis for axis in axes if axis not in place.axes)),
            half=place.half - {*axes} | anchor.half & {*axes},
            no_means=place.no_means | {*axes},
        )
        read = self.read(anchor, replace(inner, local=True))
        return combine("(0.6 * {} + 0.4 * {})", read, self.real(inner, depth)) if self.dice.chance(0.6) else read

    def reduction(self, place: Place, depth: int) -> Term:
        anchor = self.pick(place, lambda field: not field.integer and bool(set(field.axes) - place.swept))
        if not anchor:
            return self.real(place, depth)
        free = [axis for axis in anchor.axes if axis not in place.swept]
        axes = [axis for axis in free if axis not in place.axes] or [self.dice.choice(free)]
        if np.prod([axis.size for axis in {*axes, *place.axes}]) > 50_000:
            return self.real(place, depth)
        names, count = ", ".join(axis.name for axis in axes), np.prod([axis.size for axis in axes])
        template = self.dice.choice(
            [
                f"(sum({{}}, {names}) / {count**0.75:.2f})",
                f"max(-1, min(1, minval({{}}, {names})))",
                f"max(-1, min(1, maxval({{}}, {names})))",
                f"(prod(1 + sin({{}}) / {count + 1}, {names}) / 2)"
                if count < 30
                else f"(sum({{}}^2, {names}) / {count})",
            ]
        )
        operand = self.anchored(anchor, axes, place, min(depth, 1))
        stored = frozenset(pair for pair in operand.stored if pair[0] not in axes)
        return Term(template.format(f"({operand})"), stored)

    def scan(self, place: Place, depth: int) -> Term:
        anchor = self.pick(place, lambda field: bool(set(field.axes) - place.swept) and self.fits(field, place))
        if not anchor:
            return self.real(place, depth)
        axis = self.dice.choice([axis for axis in anchor.axes if axis not in place.swept])
        arguments = axis.name + self.dice.choice(["", ", exclusive=1"])
        template = f"(cumsum({{}}, {arguments}) / {axis.size**0.75:.2f})"
        if axis.size < 30 and self.dice.chance(0.3):
            template = f"(cumprod(1 + sin({{}}) / {axis.size + 1}, {arguments}) / 2)"
        return combine(template, self.anchored(anchor, [axis], place, min(depth, 1)))
