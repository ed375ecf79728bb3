"""Random statements, loops and kernels."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from declarations import Declarations, declaration, random_box, random_range
from expressions import Expressions, Place, indexed, level
from model import Dice, Field, Group, Line, Model


@dataclass(frozen=True)
class Scope:
    place: Place
    direction: int = 0  # of the time loop
    depth: int = 0  # of blocks

    def inner(self) -> "Scope":
        return replace(self, depth=self.depth + 1)

    def reading(self, *targets: Field) -> Place:
        """Where the value for the first target is evaluated, less the histories that it must not mention."""
        place = self.place.at(targets[0])
        if not self.direction:
            every = targets[0].every
            return replace(place.without(lambda field: field.every not in ("", every)), timed=bool(every))
        if any(target in place.advancing for target in targets):
            return place.without(lambda field: field.every not in ("", "1"))
        return place

    def scalar(self) -> Place:
        return self.place.without(lambda field: field.every)


class Statements:
    """Each form returns the lines of one or a few statements, or none if the scope lacks what it needs."""

    def __init__(self, dice: Dice, model: Model):
        self.dice, self.model = dice, model
        self.expressions = Expressions(dice, model)

    def kernels(self) -> None:
        dice, model = self.dice, self.model
        outside = Scope(Place(tuple(model.fields)))
        directions = sorted({field.direction for field in model.fields} - {0}, reverse=True)
        if dice.chance(0.15):
            directions.append(dice.choice(directions))
        for direction in directions:
            body = self.block(outside, dice.choice([0, 0, 1, 2]))
            body.append(self.time_loop(outside, direction))
            body += self.block(outside, dice.choice([0, 1, 2, 3]))
            model.lines.append(Line(f"kernel {model.fresh('run')}", body))

    def time_loop(self, outside: Scope, direction: int) -> Line:
        dice = self.dice
        advancing = [field for field in self.model.fields if field.direction == direction]
        place = replace(outside.place, advancing=frozenset(advancing), timed=True, local=dice.chance(0.6))
        scope = Scope(place, direction)
        stages = [self.advance(scope, field) for field in advancing if "." not in field.name]
        stages += [self.advance_group(scope, group) for group in self.model.groups if group.direction == direction]
        dice.shuffle(stages)
        for _ in range(dice.randint(1, 5)):
            stages.insert(dice.choice([len(stages), dice.randint(0, len(stages))]), self.block(scope, 1))
        steps = f" = {dice.randint(-1, 2)}..{dice.choice(['nt-2', 'nt', 'width + 3'])}" if dice.chance(0.15) else ""
        return Line(f"for t{steps}{' reverse' * (direction < 0)}", [line for stage in stages for line in stage])

    def block(self, scope: Scope, count: int) -> list[Line]:
        place = scope.place
        nests, far, whole = scope.depth < 2, not place.local, not place.swept
        forms: dict[Callable[[Scope], list[Line]], float] = {
            self.assignment: 5,
            self.partial_assignment: 3,
            self.simultaneous: 1.2,
            self.local_let: 0.7,
            self.temporary: 1.2 * nests,
            self.on_region: 2.5 * nests,
            self.snapshot: 3 * whole,
            self.injection: 4 * whole * place.timed,
            self.sampling: 3 * whole,
            self.call: 0.5 * whole,
            self.reduction: (1.5 if far else 0.5) * whole,
            self.integer_reduction: 1 * far * whole,
            self.scatter: 1.2 * far * whole,
            self.sweep: 2 * far * nests,
            self.branch: (1 if far else 0.2) * nests * whole,
            self.counted_loop: 0.8 * far * nests * whole,
            self.early_exit: 0.3 * far * place.timed * whole,
        }
        lines: list[Line] = []
        for _ in range(count):
            while not (statements := self.dice.weighted(forms)(scope)):
                pass
            lines += statements
        return lines

    # Targets and values

    def target(self, scope: Scope, wanted: Callable[[Field], object] = lambda _: True) -> Field | None:
        fields = [
            field
            for field in scope.place.fields
            if not field.material and scope.place.swept <= set(field.axes) and wanted(field)
        ]
        weights = {field: 0.3 if field.every or "." in field.name else 1 for field in fields}
        return self.dice.weighted(weights) if fields else None

    def written(self, scope: Scope, field: Field, *entries: str) -> str:
        if field not in scope.place.advancing:
            return indexed(field.name, entries)
        return indexed(field.name, [level(scope.direction if self.dice.chance(0.93) else 0), *entries])

    def value(self, field: Field, place: Place, depth: int = 3) -> str:
        if not field.integer:
            return self.expressions.real(place, self.dice.randint(1, depth)).text
        number = self.expressions.integer(place)
        forms = ["{} % 1000", "{} % 1000 - 300" if field.type != "u64" else "{} % 77", "{} % 200 * 1.5 - 100"]
        forms += [f"{self.dice.choice(['floor', 'ceil', 'round', 'sign'])}({{}} % 64 / 4 - 8)"] * (field.type != "u64")
        return self.dice.choice(forms).format(number)

    def store(self, scope: Scope, field: Field, *entries: str) -> Line:
        place = scope.reading(field)
        if not field.integer:
            return self.update(scope, field, self.value(field, place), *entries)
        forms = [f"= {self.value(field, place)}", f"{self.dice.choice('+-')}= {self.expressions.integer(place)} % 5"]
        return Line(f"{self.written(scope, field, *entries)} {self.dice.choice(forms)};")

    def update(self, scope: Scope, field: Field, value: str, *entries: str) -> Line:
        """Most forms keep some of the old value, so that a fault in an earlier statement still shows."""
        old = indexed(field.name, [level(scope.direction)] * (field in scope.place.advancing))
        forms = {
            f"= {value}": 3,
            f"= 0.5 * {old} + 0.6 * {value}": 5,
            f"+= {value} / 8": 1.5,
            f"-= {value} / 8": 0.5,
            f"*= cos({value})": 0.5,
            f"/= 1 + ({value})^2": 0.3,
        }
        return Line(f"{self.written(scope, field, *entries)} {self.dice.weighted(forms)};")

    # New time levels

    def advance(self, scope: Scope, field: Field) -> list[Line]:
        dice, place = self.dice, scope.reading(field)
        name, new = field.name, level(scope.direction)
        if field.integer or dice.chance(0.3):
            entries = [random_range(dice, axis) for axis in field.space if dice.chance(0.15)]
            return [Line(f"{indexed(name, [new, *entries])} = {self.value(field, place)};")]
        older = replace(place, advancing=place.advancing - {field})
        force, coefficient = self.value(field, older), self.expressions.coefficient(older)
        rate = f"dt * diff({name}, t)" if scope.direction > 0 else f"-dt * diff({name}, t, side=left)"
        forms = [
            f"{name}[{new}] = 0.5 * {name} + 0.5 * {force};",
            f"{name}[{new}] = 0.5 * {name} - 0.3 * {name}[{level(-scope.direction)}] + 0.6 * {force};",
            f"solve {name}[{new}]: (2 + {coefficient}) * {rate} == {force} - {name};",
            f"solve {name}[{new}]: dt^2 * diff({name}, t, 2) + (1 + {coefficient}^2) * {rate} == {force} - {name};",
        ]
        line = Line(dice.choice(forms))
        return [Line(f"on {self.region()}", [line])] if dice.chance(0.15) else [line]

    def advance_group(self, scope: Scope, group: Group) -> list[Line]:
        dice, space, new = self.dice, self.model.space, level(scope.direction)
        vector, *tensors = (dice.choice([other.name, f"{other.name}[{new}]"]) for other in self.model.groups)
        nodal = [field for field in self.model.fields if field.axes == tuple(space) and not field.half]
        scalar = dice.choice([field.name for field in nodal if self.steady(field)])
        if group.rank == 2:
            strain = f"(grad({vector}) + transpose(grad({vector}))) / 2"
            forms = [f"diag(rho * div({vector})) / 2 + rho * {strain}", f"{strain} - diag(trace({group.name})) / 3"]
        else:
            forms = [f"rho * grad({scalar})", f"grad(div({vector})) / 4", f"laplace({vector}) / 6 + grad({scalar})"]
            forms += [f"rho * div({tensor})" for tensor in tensors] * 4
            forms += [f"curl(curl({vector})) / 6"] * 2 * (len(space) == 3)
        scale = 0.3 * min(axis.spacing for axis in space) / len(space) ** 0.5
        return [Line(f"{group.name}[{new}] = 0.75 * {group.name} + {scale:.3f} * ({dice.choice(forms)});")]

    @staticmethod
    def steady(field: Field) -> bool:
        return not field.integer and not field.every

    # Assignments

    def assignment(self, scope: Scope) -> list[Line]:
        field = self.target(scope)
        return [self.store(scope, field)] if field else []

    def partial_assignment(self, scope: Scope) -> list[Line]:
        field = self.target(scope, lambda field: set(field.axes) - scope.place.swept)
        if not field:
            return []
        entries = [
            self.dice.choice([random_range(self.dice, axis), f"{axis.name} = {self.expressions.fixed_index(axis)}"])
            for axis in self.dice.some([axis for axis in field.axes if axis not in scope.place.swept], 0.3)
        ]
        return [self.store(scope, field, *entries)]

    def simultaneous(self, scope: Scope) -> list[Line]:
        first = self.target(scope, lambda field: not field.every)
        second = first and self.target(scope, lambda f: f != first and not f.every and f.region == first.region)
        if not first or not second:
            return []
        values = []
        for field, other in ((first, second), (second, first)):
            place = scope.reading(field, other)
            swapped = not field.integer and not other.integer and not place.local and self.dice.chance(0.5)
            values.append(self.expressions.read(other, place).text if swapped else self.value(field, place, 2))
        return [Line(f"{self.written(scope, first)}, {self.written(scope, second)} = {', '.join(values)};")]

    def local_let(self, scope: Scope) -> list[Line]:
        """The same expression, before and after a store to something that it may read."""
        field = self.target(scope, lambda field: not field.integer and field.space)
        if not field:
            return []
        name, axis = self.model.fresh("e"), self.dice.choice(field.space).name
        return [
            Line(f"let {name} = {self.value(field, scope.reading(field), 2)};"),
            self.update(scope, field, f"({name} + {name}[{axis}+1]) / 2"),
            Line(f"{self.written(scope, field)} -= {name} / 4;"),
        ]

    def temporary(self, scope: Scope) -> list[Line]:
        user = self.target(scope, lambda field: not field.integer)
        if not user:
            return []
        field = Field(self.model.fresh("w"), user.axes, user.half)
        initial = self.value(field, scope.scalar().at(field))
        inner = replace(scope.inner(), place=replace(scope.place, fields=(*scope.place.fields, field)))
        lines = [Line(declaration(field, initial)), *self.block(inner, self.dice.randint(0, 1))]
        place = inner.reading(user)
        reads = [self.expressions.read(field, place) for _ in range(2)]
        return [*lines, self.update(scope, user, f"({reads[0]} - {reads[1]} + {self.value(user, place, 1)}) / 2.5")]

    def call(self, scope: Scope) -> list[Line]:
        field = self.target(scope, lambda f: self.steady(f) and f.space and f not in scope.place.advancing)
        if not field:
            return []
        source = self.value(field, scope.reading(field), 2)
        return [Line(f"relax({field.name}, {source}, {self.dice.choice(field.space).name});")]

    def snapshot(self, scope: Scope) -> list[Line]:
        """A copy into a history: whole, a slice, or strided along plain axes."""
        history = self.target(scope, lambda field: field.every and all(a.kind != "points" for a in field.axes))
        source = self.target(scope, lambda field: field.direction and not field.integer)
        if not history or not source:
            return []
        strides = [axis for axis in history.axes if axis.kind == "plain"]
        entries = [level(scope.direction)] * (source in scope.place.advancing and self.dice.chance(0.5))
        for axis in source.axes:
            if axis not in history.axes:
                strided = strides and f"{self.dice.randint(1, 4)}*{strides.pop(0).name} + {self.dice.randint(0, 2)}"
                entries.append(f"{axis.name} = {strided or self.expressions.fixed_index(axis)}")
            elif (axis in source.half) != (axis in history.half):
                entries.append(f"{axis.name}+1/2")
        return [Line(f"{history.name} = {indexed(source.name, entries)};")]

    def scatter(self, scope: Scope) -> list[Line]:
        field = self.target(scope, lambda field: field.axes and not field.every and not field.half)
        index = self.expressions.pick(scope.scalar(), lambda f: f.integer and f.type != "u64" and bool(f.axes))
        axes = [axis for axis in field.axes if axis not in index.axes] if field and index else []
        if not field or not index or not axes:
            return []
        axis = self.dice.choice(axes)
        over = tuple(dict.fromkeys([*(other for other in field.axes if other != axis), *index.axes]))
        place = replace(scope.reading(field), axes=over, no_means=frozenset(over))
        target = self.written(scope, field, f"{axis.name} = {index.name} % {axis.size + 2} + {axis.first - 1}")
        if field.integer:
            return [Line(f"{target} {self.dice.choice(['=', '+='])} {self.expressions.integer(place, 1)} % 9;")]
        value, count = self.expressions.real_leaf(place), 4 * max(other.size for other in over) ** (len(over) - 1)
        return [Line(f"{target} = {value};" if self.dice.chance(0.4) else f"{target} += {value} / {count};")]

    def reduction(self, scope: Scope) -> list[Line]:
        field = self.target(scope, lambda field: not field.integer and len(field.space) < len(self.model.space))
        if not field:
            return []
        return [self.update(scope, field, self.expressions.reduction(scope.reading(field), 1).text)]

    def integer_reduction(self, scope: Scope) -> list[Line]:
        field = self.target(scope, lambda field: field.integer)
        source = self.target(scope, lambda field: field.integer and field.axes)
        if not field or not source:
            return []
        axes = [axis.name for axis in source.axes if axis not in field.axes]
        if not axes:
            value = f"cumsum({source.name} % 11, {self.dice.choice(source.axes).name})"
        else:
            functions = ["sum", "minval", "maxval"] + ["argmin", "argmax"] * (len(axes) == 1)
            value = f"{self.dice.choice(functions)}({source.name} % 11, {', '.join(axes)})"
        return [Line(f"{self.written(scope, field)} = {value};")]

    # Points

    def on_whole_grid(self, scope: Scope) -> Field | None:
        return self.target(scope, lambda field: self.steady(field) and set(field.axes) == set(self.model.space))

    def injection(self, scope: Scope) -> list[Line]:
        wavelets = [field for field in scope.place.fields if field.name.startswith("wavelet")]
        field = self.on_whole_grid(scope)
        if not wavelets or not field:
            return []
        place = replace(scope.reading(field), local=True)
        factor = self.dice.choice(["", " * rho^2", f" * {self.expressions.coefficient(place)}"])
        value = f"inject({self.dice.choice(wavelets).name}{factor} / 8)"
        return [Line(f"{self.written(scope, field)} {self.dice.choice(['+=', '+=', '-='])} {value};")]

    def sampling(self, scope: Scope) -> list[Line]:
        traces = self.target(scope, lambda field: field.name.startswith("traces"))
        field = self.on_whole_grid(scope)
        if not traces or not field:
            return []
        operand = self.expressions.anchored(field, field.axes, replace(scope.scalar(), local=True), 1)
        value = self.dice.choice(["sample({})", "sample({})", f"(sample({{}}) - {traces.name}) / 2"]).format(operand)
        return [Line(f"{traces.name} = {value};")]

    # Blocks

    def region(self) -> str:
        boxes = [random_box(self.dice, self.model.space) for _ in range(3)]
        return self.dice.choice(["interior", "interior(2)", boxes[0], " || ".join(boxes[1:]), *self.model.regions])

    def on_region(self, scope: Scope) -> list[Line]:
        return [Line(f"on {self.region()}", self.block(scope.inner(), self.dice.randint(1, 2)))]

    def sweep(self, scope: Scope) -> list[Line]:
        field = self.target(scope, lambda field: self.steady(field) and set(field.axes) - scope.place.swept)
        if not field:
            return []
        axis = self.dice.choice([axis for axis in field.axes if axis not in scope.place.swept])
        inner = replace(scope.inner(), place=replace(scope.place, swept=scope.place.swept | {axis}))
        step = self.dice.choice([-1, 1])
        new = [level(scope.direction)] * (field in scope.place.advancing)
        previous = indexed(field.name, [*new, f"{axis.name}{-step:+}"])
        value = self.value(field, inner.reading(field), 2)
        body = [Line(f"{indexed(field.name, new)} = 0.5 * {previous} + 0.4 * {value};")]
        body += self.block(inner, self.dice.randint(0, 1))
        return [Line(f"for {axis.name}{' reverse' * (step < 0)}", body)]

    def branch(self, scope: Scope) -> list[Line]:
        lines = [Line(f"if ({self.expressions.condition(scope.scalar())})", self.block(scope.inner(), 1))]
        if self.dice.chance(0.5):
            lines.append(Line("else", self.block(scope.inner(), 1)))
        return lines

    def counted_loop(self, scope: Scope) -> list[Line]:
        body = self.block(scope.inner(), self.dice.randint(1, 2))
        if self.dice.chance(0.5):
            return [Line(f"repeat ({self.dice.choice(['0', '2', 'width'])})", body)]
        counter = self.model.fresh("round")
        # The count is part of the loop's first line, so that shrinking cannot make the loop endless.
        return [Line(f"field {counter}: i32;"), Line(f"while ({counter} < 2) {{ {counter} += 1;", body)]

    def early_exit(self, scope: Scope) -> list[Line]:
        if scope.depth > 0:
            return []
        return [Line(f"if (index(t) == {self.dice.randint(1, self.model.steps)})", [Line("break;")])]


def generate(seed: int) -> Model:
    dice = Dice(seed)
    model = Model(dice.choice(["f32", "f64"]), dice.choice([2, 2, 4, 4, 6, 8]), steps=dice.randint(1, 11))
    Declarations(dice, model).declare_all()
    Statements(dice, model).kernels()
    return model
