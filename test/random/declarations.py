"""Random axes, regions, points, fields and boundary rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, product

from expressions import Expressions, Place
from model import Axis, Dice, Field, Group, Line, Model

INTEGER_TYPES = ("i8", "u8", "i16", "u16", "i32", "i32", "u32", "i64", "u64")
LARGEST_SIZE = {1: 150, 2: 53, 3: 23}

PRELUDE = {
    "gain": "param gain = 0.8;",
    "width": "param width: i32 = 2;",
    "blur": "let blur(e, a) = (e[a-1] + 2 * e + e[a+1]) / 4;",
    "relax": "proc relax(target, source, a) { target = (target[a+1] + blur(source, a)) / 2; }",
}


def random_range(dice: Dice, axis: Axis) -> str:
    """It may be empty, or reach outside the grid."""
    name = axis.name
    low = axis.first + dice.randint(-1, axis.size // 2)
    forms = [f"{low}..{low + dice.randint(-1, axis.size)}"]
    if axis.kind != "range":
        forms += [f"0..{dice.randint(0, 4)}", f"n{name}-{dice.randint(1, 5)}..n{name}-1", f"1..n{name}-2"]
        forms += ["0..width", f"n{name}-1-width..n{name}"]
    return f"{name} = {dice.choice(forms)}"


def random_box(dice: Dice, axes: Sequence[Axis]) -> str:
    return f"[{', '.join(random_range(dice, axis) for axis in dice.some(axes, 0.4))}]"


def declaration(field: Field, initial: str = "") -> str:
    axes = ["t"] * bool(field.direction or field.every)
    axes += [axis.name + "+1/2" * (axis in field.half) for axis in field.axes]
    attributes = [field.type, field.mean and f"mean {field.mean}", field.region and f"on {field.region}"]
    attributes.append(f"every {field.every}" if field.every not in ("", "1") else "")
    text = f"{'history' if field.every else 'field'} {field.name}" + f"({', '.join(axes)})" * bool(axes)
    text += f": {', '.join(filter(None, attributes))}" * any(attributes)
    return text + f" = {initial}" * bool(initial) + ";"


class Declarations:
    def __init__(self, dice: Dice, model: Model):
        self.dice, self.model = dice, model
        self.expressions = Expressions(dice, model)
        self.staggering = dice.choice([0, 0, 0.3, 0.5])
        self.mixed_precision = dice.chance(0.15)
        self.directions = dice.choice([[1], [1], [1], [-1], [1, -1]])

    def declare_all(self) -> None:
        dice, model = self.dice, self.model
        model.lines += [Line(f"precision {model.precision};"), Line(f"order {model.order};")]
        model.lines += [Line(text, about=name) for name, text in PRELUDE.items()]
        self.space_axes()
        self.other_axes()
        self.regions()
        self.default_boundaries()
        self.materials()
        for direction in self.directions:
            for _ in range(dice.randint(1, 3 if len(self.directions) == 1 else 2)):
                self.advancing_field(direction)
        for _ in range(dice.randint(1, 4)):
            self.plain_field()
        for _ in range(dice.choice([0, 0, 1, 2, 3])):
            self.integer_field()
        if dice.chance(0.3):
            self.vectors()
        for _ in range(dice.choice([0, 1, 1, 2])):
            self.snapshots()
        for points in model.axes("points"):
            self.add(Field(model.fresh("wavelet"), (points,), every="1"))
            self.add(Field(model.fresh("traces"), (points,), every=dice.choice(["1", "1", "2"])))

    def space_axes(self) -> None:
        dice, model = self.dice, self.model
        names = dice.weighted({"x": 1, "xz": 3, "xyz": 2.5})
        for name in names:
            size = dice.randint(1, 4) if dice.chance(0.15) else dice.randint(5, LARGEST_SIZE[len(names)])
            axis = Axis(name, size, spacing=dice.choice([1, 1, 0.75, 1.25, 2]), origin=dice.choice([0, 0, -3.5]))
            model.space.append(axis)
            length = f"spacing {axis.spacing}"
            if dice.chance(0.15):
                model.periodic.append(axis)
                length = f"period {axis.spacing * size}"
            elif size > 1 and dice.chance(0.2):
                length = f"extent {axis.spacing * (size - 1)}"
            model.lines.append(Line(f"space {name}: size {size}, {length}, origin {axis.origin};"))
        model.lines.append(Line(f"time t: steps {model.steps}, spacing {dice.choice([1, 0.5, 0.3])};"))

    def other_axes(self) -> None:
        dice, model = self.dice, self.model
        taps = [dice.real(-0.45, 0.45) for _ in range(dice.randint(2, 5))]
        first = dice.randint(-3, 0)
        model.lines.append(Line(f"axis tap: range {first}..{first + len(taps) - 1};", about="tap"))
        model.lines.append(Line(f"const taps(tap) = [{', '.join(taps)}];", about="taps"))
        for name in "ij"[: dice.randint(0, 2)]:
            model.others.append(Axis(name, dice.randint(1, 9), "plain"))
            model.lines.append(Line(f"axis {name}: size {model.others[-1].size};", about=name))
        if dice.chance(0.2):
            model.others.append(Axis("k", 3, "range", first=-1))
            model.lines.append(Line("axis k: range -1..1;", about="k"))
        for name in "pq"[: dice.choice([0, 1, 1, 2])]:
            self.points(Axis(name, dice.randint(1, 6), "points"))

    def points(self, points: Axis) -> None:
        def coordinate(axis: Axis) -> str:
            last = axis.size - 1
            near_edge = self.dice.choice([0, last]) + self.dice.uniform(-0.9, 0.9)
            cell = self.dice.choice([near_edge, self.dice.randint(0, last), self.dice.uniform(0, last)])
            return f"{axis.origin + cell * axis.spacing:.3f}"

        positions = [f"({', '.join(map(coordinate, self.model.space))})" for _ in range(points.size)]
        sinc = f": sinc {self.dice.randint(2, 4)}" if self.dice.chance(0.3) else ""
        self.model.others.append(points)
        self.model.lines.append(Line(f"points {points.name}{sinc} = [{', '.join(positions)}];", about=points.name))

    def regions(self) -> None:
        for _ in range(self.dice.randint(0, 2)):
            name = self.model.fresh("zone")
            boxes = [random_box(self.dice, self.model.space) for _ in range(self.dice.randint(1, 3))]
            self.model.regions.append(name)
            self.model.lines.append(Line(f"region {name} = {' || '.join(boxes)};", about=name))

    def default_boundaries(self) -> None:
        if self.dice.chance(0.25):
            self.model.lines.append(Line(f"boundary: {self.dice.choice(['edge', 'even', 'odd', 'value(1)'])};"))
        for axis in self.model.periodic:
            self.model.lines.append(Line(f"boundary: periodic at {axis.name};"))

    def boundaries(self, field: Field, about: str) -> None:
        dice = self.dice
        if dice.chance(0.35):
            return
        for axis in field.axes:
            if axis.kind == "points" or dice.chance(0.8 if axis in self.model.periodic else 0.25):
                continue
            signs = ["even"] if field.material else ["even", "odd"]
            rules = ["zero", "edge", "value(width)" if field.integer else "value(gain / 2)", *signs, *signs]
            rules += [f"{sign}_face" for sign in signs if axis not in field.half]
            for side in dice.choice([[""], [".low"], [".high"], [".low", ".high"], [".low", ".high"]]):
                text = f"boundary {field.name}: {dice.choice(rules)} at {axis.name}{side};"
                self.model.lines.append(Line(text, about=about))

    def grid_field(self, stem: str, axes: Sequence[Axis]) -> Field:
        dice = self.dice
        return Field(
            self.model.fresh(stem),
            tuple(axes),
            half=frozenset(axis for axis in axes if axis.kind == "space" and dice.chance(self.staggering)),
            type=dice.choice(["", "f32", "f64"]) if self.mixed_precision else "",
            mean="arithmetic" if self.staggering and dice.chance(0.4) else "",
        )

    def some_axes(self) -> list[Axis]:
        dice, space = self.dice, self.model.space
        extra = [axis for axis in self.model.others if axis.kind != "points"]
        shapes = [space] * 6 + [dice.some(space), dice.sample(space, len(space)), []]
        if extra:
            one = dice.choice(extra)
            shapes += [extra, [one], [one, *space], [*dice.some(space), one]]
        return dice.choice(shapes)

    def on_some_region(self, field: Field, probability: float) -> Field:
        if self.model.regions and len(field.space) == len(self.model.space) and self.dice.chance(probability):
            return replace(field, region=self.dice.choice(self.model.regions))
        return field

    def initial_value(self, field: Field) -> str:
        dice = self.dice
        if field.integer:
            terms = [f"{dice.randint(3, 40)} * index({axis.name})" for axis in field.axes]
            return f"({' + '.join([*terms, '5'])}) % {dice.randint(7, 300)} - {dice.choice([0, 0, 9])}"
        pattern = self.expressions.pattern(field.axes, timed=bool(field.direction or field.every))
        if field.material:
            return f"0.7 + 0.3 * {pattern}"
        if dice.chance(0.15):
            earlier = Place(tuple(other for other in self.model.fields if other.material))
            return self.expressions.real(earlier.at(field), 2).text
        return pattern if dice.chance(0.9) else ""

    def add(self, field: Field) -> None:
        text = declaration(field, self.initial_value(field))
        self.model.lines.append(Line(text, about=field.name, outputs=[field.name]))
        self.model.fields.append(field)
        self.boundaries(field, field.name)

    def materials(self) -> None:
        """The first lies on the nodes of the whole grid, and can be read anywhere."""
        dice, space = self.dice, self.model.space
        self.add(Field("rho", tuple(space), mean=dice.choice(["arithmetic", "harmonic"]), material=True))
        for _ in range(dice.randint(0, 2)):
            self.add(replace(self.grid_field("m", dice.choice([space, dice.some(space)])), material=True))

    def advancing_field(self, direction: int) -> None:
        first = not any(field.direction == direction for field in self.model.fields)
        field = self.grid_field("u", self.model.space if first or self.dice.chance(0.7) else self.some_axes())
        self.add(self.on_some_region(replace(field, direction=direction), 0 if first else 0.15))

    def plain_field(self) -> None:
        self.add(self.on_some_region(self.grid_field("a", self.some_axes()), 0.35))

    def integer_field(self) -> None:
        direction = self.dice.choice(self.directions) if self.dice.chance(0.25) else 0
        name, integer_type = self.model.fresh("n"), self.dice.choice(INTEGER_TYPES)
        self.add(Field(name, tuple(self.some_axes()), type=integer_type, direction=direction))

    def snapshots(self) -> None:
        dice, space = self.dice, self.model.space
        axes = dice.choice([space, space, space[1:], space[:-1], self.model.axes("plain"), []])
        self.add(replace(self.grid_field("h", axes), every=dice.choice(["1", "2", "3", "width + 2"])))

    def vectors(self) -> None:
        staggered, direction = self.dice.chance(0.7), self.dice.choice(self.directions)
        self.group("vector", [(axis,) for axis in self.model.space], ["staggered"] * staggered, direction)
        if self.dice.chance(0.7 if len(self.model.space) < 3 else 0.3):
            symmetric = self.dice.chance(0.7)
            space = self.model.space
            pairs = combinations_with_replacement(space, 2) if symmetric else product(space, space)
            self.group("tensor", list(pairs), ["symmetric"] * symmetric + ["staggered"] * staggered, direction)

    def group(self, keyword: str, indices: Sequence[tuple[Axis, ...]], attributes: list[str], direction: int) -> None:
        model, name = self.model, self.model.fresh(keyword[0])
        components = tuple(
            Field(
                f"{name}.{''.join(axis.name for axis in index)}",
                tuple(model.space),
                frozenset(axis for axis in index if "staggered" in attributes and index.count(axis) == 1),
                direction=direction,
            )
            for index in indices
        )
        pattern = self.expressions.pattern(model.space)
        initial = f"diag({pattern})" if keyword == "tensor" else f"grad({pattern}) / 2"
        text = f"{keyword} {name}(t, {', '.join(axis.name for axis in model.space)})"
        text += f": {', '.join(attributes)}" * bool(attributes) + f" = {initial};"
        model.lines.append(Line(text, about=name, outputs=[field.name for field in components]))
        model.fields += components
        model.groups.append(Group(name, len(indices[0]), direction, components))
        for field in components:
            self.boundaries(field, name)
