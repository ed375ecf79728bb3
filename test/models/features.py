"""The features of the language, against NumPy and exact values. Each check runs the model of its name."""

import numpy as np
from case import F64, MODELS, Runner, noise, require, shifted
from harness import compare, compare_fields


def pitfalls(run: Runner) -> None:
    model = MODELS / "pitfalls.stn"
    snapshots = [[0] * 3, [3] * 3, [6] * 3]
    exact = {
        "rows": [[1] * 6, [-1, 0, 0, 0, 0, -1]],
        "before": snapshots,
        "after": snapshots,
        "counter": [7] * 3,
        "after_three": [3, 3],
        "resumed": [5, 5],
        "centred": [0.5, 2, 4, 6, -4.5],
        "forward": [1, 3, 5, 7, -16],
        "total": 16777220,
        "elements": 2187000000,
        "last_offset": 2186999999,
        "swept": 99,
        "scattered": [99],
        "dv": [0, 1, 1, 1],
        "dw": [2, 1, 1, 1],
        "overwritten": [1, 4, 6, 8, 5],
        "narrow": range(1, 10),
        "wide": [2, 4, 6, 8, 10, 12, 14, 16, 8],
        "least": 7,
        "greatest": -7,
    }
    run.expect(model, {name: np.array(values) for name, values in exact.items()}, 0)
    run.expect(model, {"curvature": np.array([-15, 1, 0, 0, 0, 1, -15]) / 12}, 2e-15)
    nested = np.array([144, 279, 300, 287, 288, 207, 1484, -3417, -5616]) / 144
    run.expect(model, {"nested_stored": nested, "nested_exact": [2] * 9}, 1e-13)
    run.refuses(model, "before", "--set=nt=10", inputs={"before": np.zeros((3, 3), np.float32)})


def padded(a: np.ndarray, axis: int, low: str, high: str, width: int = 12) -> np.ndarray:
    """An axis extended on each side by a rule, or by a number."""
    a = np.moveaxis(a, axis, 0)

    def entry(i: int) -> np.ndarray:
        if 0 <= i < len(a):
            return np.asarray(a[i])
        rule, end = (low, 0) if i < 0 else (high, len(a) - 1)
        if rule == "edge":
            return entry(end)
        if rule[0].isdigit():
            return np.full(a.shape[1:], float(rule))
        image = 2 * end - i + ("face" in rule) * (-1 if i < 0 else 1)
        return -entry(image) if rule.startswith("odd") else entry(image)

    return np.stack([entry(i) for i in range(-width, len(a) + width)], axis)


def boundaries(run: Runner) -> None:
    a = noise(5, 19)
    sides = [(rule,) * 4 for rule in ("0", "5", "edge", "even", "odd", "even_face", "odd_face")]
    sides.append(("odd", "edge", "2.5", "odd"))
    wide = np.array([padded(padded(a, 1, *rules[2:]), 0, *rules[:2]) for rules in sides])
    reads = {(-2, -1): 1, (1, 3): 2, (-1, 2): 4, (2, -2): 8}
    ring = np.arange(7) ** 2
    between = np.concatenate([-a[1::-1], a[:4], -a[3:4]])
    slowness = 1 / np.pad(2 + a, ((0, 1), (0, 1)), "edge")
    wanted = {
        "distant": wide[:, 1:24, 12:-12],
        "corners": sum(w * wide[:, 12 + i : 17 + i, 12 + j : 31 + j] for (i, j), w in reads.items()),
        "around": np.roll(ring, 9) + 100 * np.roll(ring, -1),
        "mirrored": between[:5] + 10 * between[2:],
        "means": 4 / (slowness[1:, 1:] + slowness[1:, :-1] + slowness[:-1, 1:] + slowness[:-1, :-1]),
    }
    run.expect(MODELS / "boundaries.stn", wanted, F64, {"a": a})


def derivatives(run: Runner) -> None:
    a, b, dx, dy = noise(21, 18), noise(21, 18, seed=1), 0.5, 0.25

    def along_x(values: np.ndarray, first: int, *weights: float) -> np.ndarray:
        return np.tensordot(weights, [shifted(values, first + k, 0) for k in range(len(weights))], 1)

    def along_y(values: np.ndarray, first: int, *weights: float) -> np.ndarray:
        return along_x(values.T, first, *weights).T

    laplacian = along_x(a, -1, 1, -2, 1) / dx**2 + along_y(a, -1, 1, -2, 1) / dy**2
    slope_x, slope_y = along_x(a, 0, -1, 1) / dx, along_y(a, 0, -1, 1) / dy
    wide_b = np.pad(b, ((0, 0), (1, 1)), "edge")
    flow = (wide_b[:, 1:] + wide_b[:, :-1]) / 2 * np.diff(np.pad(a, ((0, 0), (1, 1))))
    wanted = {
        "second": along_x(a, -2, -1, 16, -30, 16, -1) / (12 * dx**2),
        "eighth": along_y(a, -4, 3, -32, 168, -672, 0, 672, -168, 32, -3) / (840 * dy),
        "third": along_y(a, -2, -1, 2, 0, -2, 1) / (2 * dy**3),
        "upwind": along_x(a, -2, 1, -4, 3) / (2 * dx),
        "downwind": slope_y,
        "given": (b * shifted(a, -1, 0) + along_x(a, 0, 2, -1)) / dx,
        "cross": along_y(along_x(a, -1, -1, 0, 1), -1, -1, 0, 1) / (4 * dx * dy),
        "staggered": along_x(a, -1, 1, -27, 27, -1) / (24 * dx),
        "flux": np.diff(flow) / dy**2,
        "laplacian": laplacian,
        "slope.x": slope_x,
        "divergence": along_x(slope_x, -1, -1, 1) / dx + along_y(slope_y, -1, -1, 1) / dy,
        "hessian.yx": along_y(slope_x, 0, -1, 1) / dy,
        "looped": along_y(a, -2, 1, -3, 0.5, 2),
        "solved": a / (2.5 + b),
    }
    run.expect(MODELS / "derivatives.stn", wanted, F64, {"a": a, "b": b})


def points(run: Runner) -> None:
    nx, nz = 23, 17
    cells = (noise(12, 2) + 1) / 2 * [nx - 1, nz - 1]
    cells[:6] = [(0, 0), (-0.6, 3.2), (22.7, 16.4), (0.3, 0.4), (7, 16), (0.3, 0.4)]
    a, strength = noise(nx, nz), noise(12)

    def hat(distance: np.ndarray) -> np.ndarray:
        return np.asarray(np.maximum(0, 1 - np.abs(distance)))

    def sinc(distance: np.ndarray) -> np.ndarray:
        window = np.i0(4.14 * np.sqrt(np.maximum(0, 1 - (distance / 4) ** 2))) / np.i0(4.14)
        return np.asarray(np.sinc(distance) * window * (np.abs(distance) < 4))

    def weights(windowed: bool, rule_x: str, rule_z: str, stagger: float = 0) -> np.ndarray:
        """The weight of each entry for each point, once outside entries are resolved."""
        along = [
            (sinc if windowed else hat)(np.arange(-12, n + 12) - q[:, None]) @ padded(np.eye(n), 0, rule, rule)
            for n, q, rule in ((nx, cells[:, 0] - stagger, rule_x), (nz, cells[:, 1], rule_z))
        ]
        return np.asarray(np.einsum("px,pz->pxz", *along))

    linear, windowed, faces = weights(False, "0", "0"), weights(True, "0", "0"), weights(True, "odd_face", "even_face")
    on_mirrors = np.tensordot(strength, weights(False, "odd", "even"), 1)
    on_mirrors[[0, -1]] = 0
    on_mirrors[:, [0, -1]] *= 2
    wanted = {
        "linear": np.tensordot(linear, a),
        "windowed": np.tensordot(windowed, a),
        "from_faces": np.tensordot(faces, a),
        "from_between": np.tensordot(weights(False, "0", "0", stagger=0.5), a),
        "spread": np.tensordot(strength, linear, 1) * a,
        "spread_wide": -np.tensordot(strength, windowed, 1),
        "spread_faces": np.tensordot(strength, faces, 1),
        "on_mirrors": on_mirrors,
    }
    positions = cells * [2, 0.5] + [10, 0]
    inputs = {"a": a, "near": positions, "wide": positions, "strength": strength, "wide_strength": strength}
    run.expect(MODELS / "points.stn", wanted, F64, inputs)
    run.refuses(MODELS / "points.stn", "near", inputs={**inputs, "near": positions + 1})


def algebra(run: Runner) -> None:
    a, b, table = noise(37, 19), noise(19, 21), noise(21)
    n = np.floor(15 * noise(37, 19, seed=1) + 10).astype(np.int64)
    inside = (n >= 0) & (n < 21)
    last_writer = np.zeros(21)
    for index, value in zip(n[inside], a[inside], strict=True):
        last_writer[index] = value
    wanted = {
        "product": a @ b,
        "transposed": a.T,
        "row_sums": a.sum(1),
        "column_least": a.min(0),
        "total": np.sum(a**2),
        "column_products": np.prod(1 + a / 8, axis=0),
        "best": n.argmax(1),
        "running": a.cumsum(1),
        "before": np.cumprod(1 + shifted(a, -1, 0) / 8, axis=0),
        "looked_up": np.where(inside, table[n % 21], 0),
        "histogram": np.bincount(n[inside], a[inside], 21),
        "last_writer": last_writer,
        "quotient": n // -4,
        "remainder": n % 7,
        "by_zero": 0 * n,
        "rounded": np.sign(n) * ((np.abs(n) + 1) // 2),
        "wrapped": (n * 37).astype(np.int8),
        "saturated": np.clip(n * 12.5, 0, 255).astype(np.uint8),
        "large": n.sum() * 1000000007,
        "unsigned_half": np.uint64(2**63 - 1),
    }
    run.expect(MODELS / "algebra.stn", wanted, F64, {"A": a, "B": b, "table": table, "n": n})


def statements(run: Runner) -> None:
    model, a, b = MODELS / "statements.stn", noise(13, 21), noise(13, 21, seed=1)
    part, inner, recurrence, seidel, frame = a.copy(), a.copy(), a.copy(), np.pad(a, 1), np.zeros_like(a)
    part[3:8, 0] = b[3:8, 1]
    inner[2:-2, 2:11] *= 2
    frame[:3] = frame[:, -3:] = frame[1:5, 3] = 1
    for y in range(19, -1, -1):
        recurrence[:, y] += recurrence[:, y + 1] / 2
    for x, y in np.ndindex(a.shape):
        seidel[x + 1, y + 1] = (seidel[x, y + 1] + seidel[x + 1, y] + seidel[x + 2, y + 1] + seidel[x + 1, y + 2]) / 4
    wanted = {
        "smoothed": shifted(a, -1, 0) + shifted(a, 0, 1),
        "first": shifted(b, 1, 0),
        "second": a,
        "flipped": a[:, ::-1],
        "part": part,
        "inner": inner,
        "framed": frame,
        "latest": a[12],
        "beyond": [5] + [-1] * 20,
        "unstored": [2] * 21,
        "wrapped": [0, 1, 1, 1],
        "frame_sum": np.sum(a * frame),
        "stored": a * frame,
        "leaked": shifted(a * frame, -1, 1),
        "recurrence": recurrence,
        "seidel": seidel[1:-1, 1:-1],
        "fresh": 3 * shifted(b + 1, 1, 0),
        "halvings": 10,
        "visits": 4,
        "branch": 2,
    }
    run.expect(model, {name: np.array(values) for name, values in wanted.items()}, F64, {"a": a, "b": b})
    printed = run.result(model, [], "--set=limit=100").output
    require("halvings: 7\n" in printed, f"the model printed {printed!r}")
    run.refuses(model, "the limit must be positive", "--set=limit=-1")


def levels(run: Runner) -> None:
    x, dt = np.arange(19.0), 0.5
    u, back, partial = [np.sin(x - k * dt) for k in (2, 1, 0)], [np.cos(x - dt), np.cos(x)], x.copy()
    for _ in range(11):
        u.append(0.5 * shifted(u[-1], -1) + 0.25 * shifted(u[-2], 1) - 0.125 * u[-3])
        partial[2:6] = partial[3:7] + u[-1][2:6]
    frames, older = np.array(u[2:-1:4]), u[-2].copy()
    for step in range(10, 1, -1):
        older += frames[step // 4] * back[-1] * (step % 4 == 0)
        back.append(0.5 * shifted(back[-1], 1) - 0.25 * back[-2] + step * dt)
    wanted = {
        "u": u[-1],
        "u[t-1]": u[-2],
        "partial": partial,
        "frames": frames,
        "clock": np.cumsum(dt * np.arange(11)),
        "rates": np.diff(frames, axis=0, prepend=0) / (4 * dt),
        "squares": np.sum(frames**2, axis=0),
        "back": back[-1],
        "older": older,
    }
    model = MODELS / "levels.stn"
    run.expect(model, wanted, F64)

    outputs = ["u", "u[t-1]", "partial", "frames", "clock"]
    whole = run.result(model, outputs, "--kernel=forward").fields
    run.result(model, [], "--kernel=forward", "--steps=0..4", f"--save={run.folder / 'state'}")
    halves = run.result(model, outputs, "--kernel=forward", "--steps=5..10", f"--load={run.folder / 'state'}").fields
    compare_fields(halves, whole, 0)


def imports(run: Runner) -> None:
    a = noise(37)
    left, right = a - shifted(a, -1), shifted(a, 1) - a
    got = run.result(MODELS / "imports.stn", ["slope", "side"], "-Dpower=2", inputs={"a": a}).fields
    compare("slope", got["slope"], np.where(left * right > 0, 4.5 * left * right / (left + right), 0), F64)
    compare("side", got["side"], np.where(a < 0, 1, 4), 0)


CHECKS = [pitfalls, boundaries, derivatives, points, algebra, statements, levels, imports]
