"""The run options, their exit statuses and saved states. Usage: run_options.py STENCILC [TEST...]"""

import io
import os
import pty
import re
import resource
import shutil
import signal
import struct
import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from harness import TIMEOUT_SECONDS, Failure, compare, run_all, scratch_folder  # noqa: E402

STENCILC = Path(sys.argv[1]).resolve()
SHOT = HERE / "models/shot.stn"
OPEN = HERE / "models/open_sizes.stn"
SHOT_FIELDS = ("u", "u[t-1]", "vp", "traces", "snapshots", "line")
MANIFEST = Path("state/stencilc-state.txt")
GRID = np.arange(12, dtype=np.float32).reshape(3, 4)


def run(model, options, status=0, says=(), command="run", **settings):
    """Returns standard output. `says` are parts of standard error."""
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings
    done = subprocess.run([STENCILC, command, model, *options.split()], timeout=TIMEOUT_SECONDS, **settings)
    errors = (done.stderr or b"").decode()
    if done.returncode != status or not all(part in errors for part in says):
        raise Failure(f"{options}: status {done.returncode}, expected {status} and {says}: {errors}")
    return done.stdout


def run_open(options, status=0, says=(), **settings):
    """Runs the model with open sizes, giving it a point and one step."""
    np.save("point.npy", [[0, 0]])
    return run(OPEN, f"--set nt=1 --in p=point.npy {options}", status, says, **settings)


def shot_fields(options, model=SHOT):
    run(model, options + "".join(f" --out {name}={name}.npy" for name in SHOT_FIELDS))
    return {name: np.load(f"{name}.npy") for name in SHOT_FIELDS}


def assert_same_bits(got, want):
    for name in want:
        assert got[name].shape == want[name].shape and got[name].tobytes() == want[name].tobytes(), name


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_wrong_command_lines():
    for options, part in [
        ("--set sped=1", "'sped'"),
        ("--set speed=fast", "must be a number"),
        ("--set nx=2.5", "does not fit"),
        ("--in vq=v.npy", "'vq'"),
        ("--out vp[t-1]=v.npy", "vp[t-1]"),
        ("--out u[t+1]=v.npy", "u[t+1]"),
        ("--out u=u.segy", "SEG-Y"),
        ("--out u=same.npy --out vp=same.npy", "both"),
        ("--print nothing", "'nothing'"),
        ("--kernel forward,backward", "'backward'"),
        ("--steps 3", "A..B"),
        ("--load state", "--steps or --kernel"),
    ]:
        run(SHOT, f"--out traces=traces.npy {options}", 2, ["error: ", part])
    assert not files_in(".")


def test_sizes_that_cannot_be():
    run(SHOT, "--set nx=0", 1, ["nx"])
    run_open("", 1, ["nx"])


def test_every_type_and_order_of_file():
    for code in ["?", "i1", "u1", ">i2", "u2", "i4", ">u4", "i8", ">u8", "f2", ">f2", ">f4", "f8", ">f8", "g"]:
        for version, order in [((1, 0), "C"), ((2, 0), "F"), ((3, 0), "F")]:
            values = GRID.astype(code, order=order)
            with open("a.npy", "wb") as file:
                np.lib.format.write_array(file, values, version)
            run_open("--in a=a.npy --out twice=twice.npy")
            got = np.load("twice.npy")
            assert got.dtype == np.float32 and np.array_equal(got, 2 * values.astype(np.float32)), code


def test_large_files_pass_in_pieces():
    values = np.random.default_rng(1).random((1201, 1999))
    np.save("a.npy", np.asfortranarray(values))
    run_open("--in a=a.npy --out a=out.npy --kernel add")
    assert np.array_equal(np.load("out.npy"), values.astype(np.float32))


def test_inputs_convert_as_stores_do():
    np.save("a.npy", [[-1.9, 300, -300, np.nan]])
    run_open("--in small=a.npy --out small=small.npy")
    got = np.load("small.npy")
    assert got.dtype == np.int8 and got.tolist() == [[-1, 127, -128, 0]]


def test_raw_files_give_one_size():
    GRID.tofile("a.bin")
    run_open("--in a=a.bin --set ny=4 --out twice=twice.raw")
    assert Path("twice.raw").read_bytes() == (2 * GRID).tobytes()
    run_open("--in a=a.bin", 1, ["(?, ?)", "48 bytes"])
    run_open("--in a=a.bin --set ny=5", 1, ["(?, 5)", "48 bytes"])
    run_open("--in a=a.bin --set nx=2 --set ny=5", 1, ["(2, 5)", "48 bytes, not 40"])


def test_shapes_that_disagree():
    np.save("a.npy", GRID)
    np.save("turned.npy", GRID.T)
    np.save("flat.npy", GRID.ravel())
    run_open("--in a=a.npy --in u=turned.npy", 1, ["(3, 4)", "(4, 3)", "nx = 3"])
    run_open("--in a=flat.npy", 1, ["(?, ?)", "(12,)"])
    run_open("--in a=a.npy --in p=a.npy", 1, ["2)", "(3, 4)"])
    run(SHOT, "--in vp=a.npy", 1, ["(12, 9)", "(3, 4)"])


def test_only_a_full_history_gives_the_steps():
    np.save("p.npy", np.zeros((4, 2)))
    np.save("h.npy", GRID)
    options = "--set nx=2 --set ny=2 --in p=p.npy --print sparse"
    assert b"shape (2, 4)" in run(OPEN, f"{options} --in h=h.npy")
    run(OPEN, f"{options} --in sparse=h.npy", 1, ["nt"])


def test_unreadable_files():
    np.save("whole.npy", GRID)
    np.save("complex.npy", GRID + 1j)
    np.savez("archive.npz", GRID)
    Path("short.npy").write_bytes(Path("whole.npy").read_bytes()[:-1])
    Path("empty.npy").touch()
    Path("text.npy").write_text("1 2 3\n4 5 6\n")
    Path("folder.npy").mkdir()
    for file, part in [
        ("complex.npy", "real numbers"),
        ("archive.npz", "archive"),
        ("short.npy", "truncated"),
        ("empty.npy", "empty"),
        ("text.npy", "not a .npy"),
        ("folder.npy", "directory"),
        ("missing.npy", "No such file"),
    ]:
        run_open(f"--in a={file}", 1, ["'a'", file, part])


def test_one_level_overrides_every_level():
    np.save("all.npy", GRID)
    np.save("before.npy", GRID + 1)
    run_open("--in u[t-1]=before.npy --in u=all.npy --out u=u.npy --out u[t-1]=old.npy")
    assert np.array_equal(np.load("u.npy"), GRID + 10 * (GRID + 1))
    assert np.array_equal(np.load("old.npy"), GRID)


def test_pipes():
    sent = io.BytesIO()
    np.save(sent, GRID)
    got = run_open("--in a=/dev/stdin --out twice=/dev/stdout", input=sent.getvalue())
    assert np.array_equal(np.load(io.BytesIO(got)), 2 * GRID)


def test_print():
    np.save("a.npy", [[3, -4]])
    got = run_open("--in a=a.npy --set seed=18446744073709551615 --set divisor=2 --print a --print ratio --print id")
    assert got == b"a: shape (1, 2), min -4, max 3, norm 5\nratio = 2.5\nid = 18446744073709551615\n"
    assert run(SHOT, "--set nt=0 --print traces") == b"traces: shape (0, 3), min none, max none, norm 0\n"


def test_kernels_run_as_listed():
    assert run_open("--set nx=1 --set ny=1 --kernel add,divide --kernel=add,add --print ratio") == b"ratio = 5\n"


def test_not_finite_outputs_are_written_and_named():
    np.save("a.npy", [[1, np.nan]])
    options = "--in a=a.npy --set divisor=0"
    run_open(f"{options} --out ratio=ratio.npy --plot twice=twice.png", 1, ["'ratio' holds", "'twice' holds"])
    assert np.isinf(np.load("ratio.npy")) and Path("twice.png").exists()
    run_open(f"{options} --out u=u.npy")


def test_a_failed_run_writes_nothing():
    options = "--set nx=1 --set ny=1 --out a=kept.npy"
    run_open(options)
    before = files_in(".")
    options += " --set ny=2 --set divisor=-1"
    run_open(f"{options} --out u=new.npy --save state", 1, ["the divisor is negative"])
    run_open(f"{options} --out u=missing/u.npy", 1, ["cannot write 'u' to missing/u.npy"])
    run_open(f"{options} --save kept.npy", 1, ["cannot save"])
    assert files_in(".") == before


def limit_file_size(handler):
    def limit():
        signal.signal(signal.SIGXFSZ, handler)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))

    return limit


def test_a_full_disk_keeps_the_old_files():
    options = "--out u=u.npy --out snapshots=snapshots.npy"
    run(SHOT, f"--steps 0..9 {options}")
    before = files_in(".")
    run(SHOT, options, 1, ["cannot write 'snapshots'"], preexec_fn=limit_file_size(signal.SIG_IGN))
    assert files_in(".") == before


def test_plots_are_pictures():
    run(SHOT, "--plot u=u.png --plot wavelet=wavelet.png --plot snapshots=snapshots.png")
    for picture in files_in(".").values():
        assert picture.startswith(b"\x89PNG") and min(struct.unpack(">II", picture[16:24])) >= 400
    assert len(files_in(".")) == 3


def test_profile():
    report = run(SHOT, "--profile").decode()
    assert re.search(r"shot\.stn:\d+:\d+ +[\d.]+ s +[\d.]+ GPts/s +[\d.]+ GB/s", report), report
    assert re.search(r"^total +[\d.]+ s +[\d.]+ GPts/s\ndeepest tile: \d+ steps\n", report, re.M), report


def test_a_short_run_is_silent_on_a_terminal():
    run(SHOT, "")
    reader, terminal = pty.openpty()
    run(SHOT, "--steps 1..0", stderr=terminal)
    os.write(terminal, b"end")
    assert os.read(reader, 100) == b"end"
    os.close(reader)
    os.close(terminal)


def test_a_split_run_equals_the_whole():
    whole = shot_fields("--set speed=2")
    assert np.abs(whole["traces"]).max() > 0.1
    for last in (-1, 0, 6, 7, 19):
        run(SHOT, f"--set speed=2 --steps=0..{last} --save state")
        assert_same_bits(shot_fields(f"--load state --steps {last + 1}..19"), whole)
    run(SHOT, "--set speed=2 --steps 0..2 --save state")
    run(SHOT, "--load state --steps 3..10 --save state --tile 3,4,5")
    assert_same_bits(shot_fields("--load state --steps 11..19"), whole)
    assert len({name.split(".")[0] for name in files_in("state") if name.endswith(".npy")}) == 1


def test_a_state_moves_between_targets():
    run(SHOT, "--target=c -O0 --steps 0..6 --save state")
    whole = shot_fields("")
    for name, got in shot_fields("--load state --steps 7..19").items():
        compare(name, got, whole[name], 1e-5)


def test_changes_after_loading():
    run(SHOT, "--set nt=9 --save state")
    assert_same_bits(shot_fields("--load state --set nt=20 --steps 9..19"), shot_fields(""))
    assert np.unique(shot_fields("--load state --set speed=1 --steps 1..0")["vp"]).tolist() == [1, 2]
    np.save("given.npy", np.full((12, 9), 3))
    run(SHOT, "--in vp=given.npy --save state")
    assert np.unique(shot_fields("--load state --set speed=1 --steps 1..0")["vp"]).tolist() == [3]
    run(SHOT, "--load state --set nx=13 --kernel forward", 1, ["'vp'"])


def test_only_point_counts_from_files_are_taken_again():
    np.save("a.npy", GRID)
    np.save("turned.npy", GRID.T)
    np.save("three.npy", np.zeros((3, 2)))
    run_open("--in a=a.npy --save state")
    assert b"shape (1, 3)" in run(OPEN, "--load state --kernel add --in p=three.npy --print h")
    run(OPEN, "--load state --kernel add --in a=turned.npy", 1, ["(3, 4)", "(4, 3)"])
    run_open("--in a=a.npy --set np=1 --save state")
    run(OPEN, "--load state --kernel add --in p=three.npy", 1, ["(1, 2)", "(3, 2)"])


def test_a_state_belongs_to_its_model():
    run(SHOT, "--steps 0..6 --save state")
    run(OPEN, "--load state --kernel add", 1, ["another model"])
    run(SHOT, "-D strength=2 --load state --steps 7..19", 1, ["'strength' was 1 and is now 2"])
    Path("renamed.stn").write_text("// A comment.\n" + SHOT.read_text().replace(" = ", "  =  "))
    assert_same_bits(shot_fields("-D strength=1 --load state --steps 7..19", "renamed.stn"), shot_fields(""))


def test_damaged_states():
    level = Path("state/stencilc-1.u.1.npy")

    def edit(old, new):
        return lambda: MANIFEST.write_text(MANIFEST.read_text().replace(old, new))

    for damage, part in [
        (lambda: None, None),
        (edit("\n", "\r\n"), None),
        (level.unlink, level.name),
        (lambda: os.truncate(level, 200), "truncated"),
        (lambda: np.save(level, GRID), "(3, 4)"),
        (lambda: np.save(level, np.zeros((12, 9))), "f64"),
        (MANIFEST.unlink, MANIFEST.name),
        (lambda: MANIFEST.write_bytes(bytes(range(256))), "damaged"),
        (edit("state 1", "state 2"), "version 2"),
        (edit("param speed", "param sped"), "'speed'"),
        (edit("field u assigned 2", "field u assigned 1"), "'u'"),
        (edit("nx default 000000000000000c", "nx set 000000000000000d"), "(13, 9)"),
        (lambda: shutil.rmtree("state"), "No such file"),
    ]:
        shutil.rmtree("state", ignore_errors=True)
        run(SHOT, "--steps 0..6 --save state")
        damage()
        run(SHOT, "--load state --steps 7..19", 1 if part else 0, [part] if part else [])


def test_an_interrupted_save_keeps_the_earlier_state():
    run(SHOT, "--steps 0..6 --save state")
    before = files_in("state")
    options = "--load state --steps 7..12 --save state"
    run(SHOT, options, 1, ["cannot save"], preexec_fn=limit_file_size(signal.SIG_IGN))
    assert files_in("state") == before
    command = [STENCILC, "run", SHOT, *options.split()]
    crash = subprocess.run(command, capture_output=True, preexec_fn=limit_file_size(signal.SIG_DFL))
    assert crash.returncode != 0 and len(files_in("state")) > len(before)
    assert_same_bits(shot_fields("--load state --steps 7..19 --save state"), shot_fields(""))
    assert len(files_in("state")) == len(before)


def test_a_version_1_state_still_opens():
    """It was saved with `--set speed=2 --steps 0..9`. Never make it again."""
    shutil.copytree(HERE / "state-v1", "state")
    whole = shot_fields("--set speed=2")
    for name, got in shot_fields("--load state --steps 10..19").items():
        compare(name, got, whole[name], 1e-5)


def test_tuning_changes_neither_files_nor_results():
    sizes = "--set nx=900 --set nz=700"
    before = shot_fields(sizes)
    files = files_in(".")
    report = run(SHOT, f"{sizes} --out u=vp.npy --save state", command="tune").decode()
    assert files_in(".") == files
    stored = Path(re.search(r"stored in (.*)", report)[1])
    tile = re.search(r"--tile (\d+),(\d+),(\d+)", report).groups()
    assert stored.parent == Path(os.environ["STENCILC_CACHE"])
    assert stored.read_text().endswith(f"tile {' '.join(tile)}\n")
    assert_same_bits(shot_fields(sizes), before)
    stored.write_text(re.sub(r"tile \d+", "tile 3", stored.read_text()))
    assert re.search(rb"^ +3 .* start$", run(SHOT, sizes, command="tune"), re.M)
    stored.write_text("nonsense")
    assert_same_bits(shot_fields(sizes), before)


def main() -> int:
    names = sys.argv[2:] or [name for name in globals() if name.startswith("test_")]
    with scratch_folder() as scratch:

        def attempt(name: str) -> str | None:
            (scratch / name).mkdir()
            os.chdir(scratch / name)
            try:
                globals()[name]()
            except Exception:
                return f"{name}: {traceback.format_exc()}"
            return None

        return run_all(attempt, names, jobs=1)


if __name__ == "__main__":
    sys.exit(main())
