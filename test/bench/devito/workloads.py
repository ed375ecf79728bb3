"""The models of this folder, written for Devito.

A workload's `equations` returns Devito's equations and the field to compare. Devito's loop starts at step 1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import devito as dv  # type: ignore[import-not-found, import-untyped]
import numpy as np

Symbolic = Any
Twin = tuple[list[Symbolic], Symbolic]

CPML_WIDTH = 12


class Setup:
    """A grid, and fields filled as speckle.stn fills them."""

    def __init__(
        self, shape: tuple[int, ...], steps: int, spacing: float, dt: float, order: int, dtype: type = np.float32
    ):
        self.grid = dv.Grid(shape, extent=tuple(spacing * (n - 1) for n in shape), dtype=dtype)
        self.steps, self.dt, self.order = steps, dt, order
        self.line: Symbolic = None

    def speckle(self, seed: int) -> Symbolic:
        total = np.array(29 * seed, np.int16)
        for n, factor in zip(self.grid.shape, (89, 53, 131), strict=False):
            total = np.add.outer(total, (factor * np.arange(n) % 211).astype(np.int16))
        return total % 211 / self.grid.dtype(211)

    def material(self, name: str, least: float, spread: float, seed: int) -> Symbolic:
        field = dv.Function(name=name, grid=self.grid, space_order=self.order)
        field.data[:] = least + spread * self.speckle(seed)
        return field

    def state(self, name: str, **options: Symbolic) -> Symbolic:
        return dv.TimeFunction(name=name, grid=self.grid, space_order=self.order, **options)


def half_cell(expression: Symbolic, axis: Symbolic, sign: int, order: int) -> Symbolic:
    """The first derivative, half a cell ahead or behind."""
    return getattr(expression, f"d{axis.name}")(x0=axis + sign * axis.spacing / 2, fd_order=order)


def conduction(setup: Setup) -> Twin:
    conductivity, capacity = setup.material("conductivity", 0.5, 0.5, 1), setup.material("capacity", 1, 1, 2)
    u = setup.state("u")
    u.data[:] = setup.speckle(0)

    def flux(axis: Symbolic) -> Symbolic:
        return (conductivity + conductivity.shift(axis, axis.spacing)) / 2 * half_cell(u, axis, +1, 4)

    heating = sum(half_cell(flux(axis), axis, -1, 4) for axis in setup.grid.dimensions)
    return [dv.Eq(u.forward, u + setup.dt * heating / capacity)], u


def slab(grid: Symbolic, axis: Symbolic, side: str) -> Symbolic:
    class Slab(dv.SubDomain):
        name = f"{axis.name}_{side}"

        def define(self, dimensions: Symbolic) -> Symbolic:
            return {other: (side, CPML_WIDTH) if other is axis else other for other in dimensions}

    return Slab(grid=grid)


def cpml(setup: Setup, name: str, axis: Symbolic, derivative: Symbolic, target: Symbolic, scale: Symbolic) -> Symbolic:
    """In each slab across an axis: updates a memory variable, and adds its share to the target."""
    grid, staggered = setup.grid, name == "psi"
    size = grid.shape[grid.dimensions.index(axis)]
    cell = np.arange(size) + staggered / 2
    depth = np.maximum(0, np.maximum(CPML_WIDTH - cell, cell - (size - 1 - CPML_WIDTH))) / CPML_WIDTH
    decay = dv.Function(name=f"decay_{name}_{axis.name}", grid=grid, dimensions=(axis,), shape=(size,), space_order=0)
    decay.data[:] = np.exp(-0.25 * depth**2)
    for side in ("right",) if axis is grid.dimensions[-1] else ("left", "right"):
        where = slab(grid, axis, side)
        memory = dv.Function(name=f"{name}_{where.name}", grid=where, space_order=0)
        yield dv.Eq(memory, decay * memory + (decay - 1) * derivative, subdomain=where)
        yield dv.Eq(target, target + scale * memory, subdomain=where)


def marine(setup: Setup) -> Twin:
    """The free surface is mirrored into the halo of each new level, which keeps Devito to one time loop."""
    grid, dt, reach = setup.grid, setup.dt, setup.order // 2
    (x, y, z), t, (nx, ny, _) = grid.dimensions, grid.stepping_dim, grid.shape
    modulus, b = setup.material("modulus", 2.25, 2, 1), setup.material("b", 0.5, 0.5, 2)
    p, v = setup.state("p"), {axis: setup.state(f"v{axis.name}") for axis in grid.dimensions}
    p.data[:, :, :, 1:] = setup.speckle(0)[:, :, 1:]
    for k in range(1, reach):
        p.data_with_halo[:, :, :, setup.order - k] = -p.data_with_halo[:, :, :, setup.order + k]

    shot = dv.SparseTimeFunction(name="shot", grid=grid, npoint=1, nt=setup.steps + 2)
    shot.coordinates.data[0] = (5 * nx + 2, 5 * ny + 6, 47)
    shot.data[:, 0] = np.cos(0.2 * dt * (np.arange(setup.steps + 2) - 1))
    setup.line = dv.SparseTimeFunction(name="line", grid=grid, npoint=300, nt=setup.steps + 2)
    setup.line.coordinates.data[:] = [((nx - 1) * i / 30, 5 * ny + 3, 24) for i in range(300)]

    slope = {axis: half_cell(p, axis, +1, setup.order) for axis in v}
    strain = {axis: half_cell(v[axis].forward, axis, -1, setup.order) for axis in v}
    push = {axis: -dt * (b + b.shift(axis, axis.spacing)) / 2 for axis in v}

    equations = [dv.Eq(v[axis].forward, v[axis] + push[axis] * slope[axis]) for axis in v]
    for axis, velocity in v.items():
        equations += cpml(setup, "psi", axis, slope[axis], velocity.forward, push[axis])
    equations += [dv.Eq(v[z][t + 1, x, y, -1 - k], v[z][t + 1, x, y, k]) for k in range(reach)]
    equations.append(dv.Eq(p.forward, p - dt * modulus * sum(strain.values())))
    for axis in v:
        equations += cpml(setup, "phi", axis, strain[axis], p.forward, -dt * modulus)
    equations.append(shot.inject(p.forward, dt * shot))
    equations += [dv.Eq(p[t + 1, x, y, -k], -p[t + 1, x, y, k]) for k in range(1, reach)]
    return [*equations, setup.line.interpolate(p)], p


def tsunami(setup: Setup) -> Twin:
    x, y = setup.grid.dimensions
    relief, eta, m, n = setup.material("relief", 0, 20, 1), setup.state("eta"), setup.state("M"), setup.state("N")
    eta.data[:] = setup.speckle(0)
    depth = 40 + relief + eta.forward

    def advance(flux: Symbolic, axis: Symbolic) -> Symbolic:
        advection = (flux * m / depth).dxc + (flux * n / depth).dyc
        pressure = 9.81 * depth * half_cell(eta.forward, axis, +1, 2)
        drag = 0.0025 * flux * dv.sqrt(m**2 + n**2) / depth**2
        return dv.Eq(flux.forward, flux + setup.dt * (50 * flux.laplace - advection - pressure - drag))

    outflow = half_cell(m, x, -1, 2) + half_cell(n, y, -1, 2)
    return [dv.Eq(eta.forward, eta - setup.dt * outflow), advance(m, x), advance(n, y)], eta


@dataclass
class Workload:
    model: str
    shape: tuple[int, ...]
    setup: Callable[..., Setup]
    equations: Callable[[Setup], Twin]
    output: str
    options: tuple[str, ...] = ()


WORKLOADS = {
    "conduction": Workload(
        "conduction.stn",
        (410, 395, 421),
        partial(Setup, spacing=1, dt=0.05, order=4, dtype=np.float64),
        conduction,
        "u",
    ),
    "marine": Workload("marine.stn", (421, 389, 357), partial(Setup, spacing=10, dt=0.5, order=8), marine, "p"),
    "tsunami": Workload("tsunami.stn", (9001, 7003), partial(Setup, spacing=100, dt=1, order=2), tsunami, "eta"),
}
