"""The models of docs/examples, against physics and NumPy."""

import numpy as np
from case import EXAMPLES, F32, F64, Runner, require
from harness import compare


def elastic(run: Runner) -> None:
    """With CPML, a small grid records what a grid too large for echoes does. P waves arrive on time."""
    model = EXAMPLES / "elastic.stn"
    small = run.fields(model, "traces", nx=81, nz=56, nt=420)["traces"]
    large = run.fields(model, "traces", nx=181, nz=111, nt=420)["traces"]
    compare("traces", small, large, 2e-3)
    compare("mirrored traces", small[:, ::-1], small, 2e-3)
    onset = 1.25 * np.argmax(np.abs(large) > 0.05 * np.abs(large).max(axis=0), axis=0)
    delay = (np.hypot(150, 120) - 120) / 2.5
    require(abs(onset[35] - onset[20] - delay) < 4, f"the P wave is {onset[35] - onset[20]} ms later, not {delay}")


def fwi_gradient(run: Runner) -> None:
    """The gradient predicts how the misfit changes."""
    model, sizes = EXAMPLES / "fwi-gradient.stn", {"nx": 51, "nz": 45, "nt": 200}
    start = run.fields(model, "m gradient", None, **sizes)
    x, z = np.ogrid[:51, :45]
    change = 0.002 * np.exp(-((x - 27) ** 2 + (z - 22) ** 2) / 20)
    more, less = (run.fields(model, "misfit", {"m": start["m"] + sign * change}, **sizes)["misfit"] for sign in (1, -1))
    require(more != less, "the misfit does not depend on m")
    compare("slope", np.sum(start["gradient"] * change), np.asarray((more - less) / 2), 2e-3)


def maxwell(run: Runner) -> None:
    """Each mode rings at the frequency that the scheme's dispersion relation gives."""
    shape, steps = (13, 18, 11), 40
    spacing = [1 / (n - 1) for n in shape]
    position = np.meshgrid(*(np.linspace(0, 1, n) for n in shape), indexing="ij")

    def mode(waves: dict[int, int]) -> np.ndarray:
        speed = np.sqrt(sum((np.sin(np.pi * k * spacing[a] / 2) / spacing[a]) ** 2 for a, k in waves.items()))
        turn = 2 * np.arcsin(0.5 * min(spacing) * speed)
        pattern = np.prod([np.sin(np.pi * k * position[a]) for a, k in waves.items()], axis=0)
        return np.asarray(pattern * np.cos((steps + 0.5) * turn) / np.cos(turn / 2))

    got = run.fields(EXAMPLES / "maxwell.stn", "E.x E.y E.z divergence", nx=13, ny=18, nz=11, nt=steps)
    for name, waves in {"E.x": {1: 1, 2: 1}, "E.y": {0: 2, 2: 1}, "E.z": {0: 1, 1: 3}}.items():
        compare(name, got[name], mode(waves), F32, least_scale=1)
    require(got["divergence"] < 1e-4, f"B has a divergence of {got['divergence']}")


def shallow_water(run: Runner) -> None:
    nx, ny, steps = 37, 29, 40
    dx, dy = 60000 / nx, 45000 / ny
    dt = 0.02 * min(dx, dy)
    x, y = np.meshgrid(dx * np.arange(nx), dy * np.arange(ny), indexing="ij")
    depth = 50 - 35 * np.exp(-((x - 38000) ** 2 + (y - 25000) ** 2) / 6000**2)
    eta = 3 * np.exp(-((x - 20000) ** 2 + (y - 20000) ** 2) / 4000**2)
    volume, u, v = eta.sum() * dx * dy, 0 * eta, 0 * eta

    def at(a: np.ndarray, i: int, j: int) -> np.ndarray:
        return np.roll(a, (-i, -j), (0, 1))

    def transport(a: np.ndarray, along_x: np.ndarray, along_y: np.ndarray) -> np.ndarray:
        east, west, north, south = at(a, 1, 0), at(a, -1, 0), at(a, 0, 1), at(a, 0, -1)
        friction = 200 * ((east - 2 * a + west) / dx**2 + (north - 2 * a + south) / dy**2)
        return np.asarray(friction - along_x * (east - west) / (2 * dx) - along_y * (north - south) / (2 * dy))

    for _ in range(steps):
        v_at_u = (v + at(v, 1, 0) + at(v, 0, -1) + at(v, 1, -1)) / 4
        u_at_v = (u + at(u, -1, 0) + at(u, 0, 1) + at(u, -1, 1)) / 4
        u, v = (
            u + dt * (1e-4 * v_at_u + transport(u, u, v_at_u) - 9.81 * (at(eta, 1, 0) - eta) / dx),
            v + dt * (-1e-4 * u_at_v + transport(v, u_at_v, v) - 9.81 * (at(eta, 0, 1) - eta) / dy),
        )
        height = depth + eta
        east, north = (height + at(height, 1, 0)) / 2 * u, (height + at(height, 0, 1)) / 2 * v
        eta = eta - dt * ((east - at(east, -1, 0)) / dx + (north - at(north, 0, -1)) / dy)
    wanted = {"eta": eta, "v.x": u, "v.y": v, "volume": np.full(steps, volume)}
    run.expect(EXAMPLES / "shallow-water.stn", wanted, F32, nx=nx, ny=ny, nt=steps)


def lattice_boltzmann(run: Runner) -> None:
    """An empty channel reaches Poiseuille's parabola. Around a cylinder, mass is conserved."""
    model, force = EXAMPLES / "lattice-boltzmann.stn", 2e-5
    viscosity = np.sqrt(3 / 16) / 3  # puts a bounce-back wall exactly halfway between nodes
    got = run.fields(model, "ux", nx=5, ny=9, nt=600, radius=0, viscosity=viscosity)
    y = np.arange(1, 8)
    parabola = force / (2 * viscosity) * (y - 0.5) * (7.5 - y)
    compare("ux", got["ux"][:, 1:-1] + force / 2, np.tile(parabola, (5, 1)), 1e-6)
    got = run.fields(model, "f uy", nx=31, ny=19, nt=40, radius=3)
    compare("mass", got["f"].sum(), np.asarray(31.0 * 19), F64)
    require(np.abs(got["uy"]).max() > force, "the cylinder does not deflect the flow")


def multigrid(run: Runner) -> None:
    """Sines are eigenvectors of the discrete Laplacian."""
    x, y = np.meshgrid(np.linspace(0, 1, 25), np.linspace(0, 1, 21), indexing="ij")

    def solution(a: int, b: int) -> np.ndarray:
        eigenvalue = (48 * np.sin(a * np.pi / 48)) ** 2 + (40 * np.sin(b * np.pi / 40)) ** 2
        return np.asarray(-np.sin(a * np.pi * x) * np.sin(b * np.pi * y) / eigenvalue)

    got = run.fields(EXAMPLES / "multigrid.stn", "u cycles", nx=25, ny=21)
    compare("u", got["u"], solution(1, 2) + solution(7, 5), 1e-7)
    require(got["cycles"] <= 15, f"convergence took {got['cycles']} cycles")


def implicit_vertical(run: Runner) -> None:
    nx, ny, nz, steps = 7, 19, 13, 5
    x, y, z = np.meshgrid(1000.0 * np.arange(nx), 1000.0 * np.arange(ny), 2.0 * np.arange(nz), indexing="ij")
    heat = 8 + 10 * np.exp(-z / 15) + np.sin(x / 5000) * np.cos(y / 7000)
    conductance = 1800 / 4 * (0.0001 + 0.02 * np.exp(-(z + 1) / (10 + x / 4000)))[..., :-1]
    jump = np.diff(np.eye(nz), axis=0)
    matrix = np.eye(nz) + np.einsum("ki,xyk,kj->xyij", jump, conductance, jump)
    for _ in range(steps):
        wide = np.pad(heat, ((1, 1), (1, 1), (0, 0)), "edge")
        around = wide[2:, 1:-1] + wide[:-2, 1:-1] + wide[1:-1, 2:] + wide[1:-1, :-2]
        heat = np.linalg.solve(matrix, (heat + 0.09 * (around - 4 * heat))[..., None])[..., 0]
    run.expect(EXAMPLES / "implicit-vertical.stn", {"T": heat}, F32, nx=nx, ny=ny, nz=nz, nt=steps)


CHECKS = [elastic, fwi_gradient, maxwell, shallow_water, lattice_boltzmann, multigrid, implicit_vertical]
