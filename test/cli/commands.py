#!/usr/bin/env python3
"""The compiler's commands as a user types them: outputs, flags, `run` and its cache. Usage: commands.py STENCILC"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

STENCILC = Path(sys.argv[1]).resolve()

MODEL = """\
const n = 4;
param gain = 1;
axis i: size n;
field a(i) = i + 1;
field total;
kernel add { total = gain * sum(a); }
"""

HOST = """\
#include <stdio.h>
#include "out.h"
int main(void) {
  stn_model *m = model_create();
  float total = 0;
  if (stn_run(m, "add") || stn_read(m, "total", &total, sizeof total) || stn_save(m, "state")) return 1;
  printf("%g\\n", total);
  stn_destroy(m);
}
"""

# Stands in front of a C compiler and records each command.
LOGGER = """\
#!/bin/sh
echo "$@" >> builds.log
exec "$@"
"""


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.environment = {name: value for name, value in os.environ.items() if name not in ("CC", "CFLAGS")}
        self.environment["STENCILC_CACHE"] = str(self.folder / "cache")
        self.write("model.stn", MODEL)

    def write(self, name: str, text: str) -> Path:
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
        return file

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def files(self) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in self.folder.iterdir() if file.is_file()}

    def call(self, *command: str | Path, status: int = 0, **variables: str) -> str:
        """Standard output or, when the command is meant to fail, standard error."""
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment | variables, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def stencilc(self, line: str, status: int = 0, **variables: str) -> str:
        return self.call(STENCILC, *shlex.split(line), status=status, **variables)


class Information(InFolder):
    def test_help_and_version(self) -> None:
        self.assertRegex(self.stencilc("--version"), r"^stencilc \d+\.\d+\.\d+\n$")
        self.assertIn("--set NAME=VALUE", self.stencilc("--help"))
        self.assertEqual(self.stencilc("run --help"), self.stencilc("-h"))
        self.assertIn("--help", self.stencilc("", status=2))

    def test_the_manual_has_every_option(self) -> None:
        manual = (Path(__file__).resolve().parents[2] / "docs/command-line.md").read_text()
        for line in self.stencilc("--help").splitlines():
            if line.startswith("  -"):
                self.assertIn(f"`{line.split()[0]}", manual)

    def test_passes_and_devices_are_listed(self) -> None:
        self.assertIn("fuse", self.stencilc("--list-passes"))
        self.assertIn("default", self.stencilc("devices"))

    def test_reports_need_no_output_file(self) -> None:
        for option in ("--emit=ast", "--emit equations", "--emit=clusters", "--emit=iet", "--explain"):
            self.assertIn("total", self.stencilc(f"model.stn {option}"))
        self.assertIn("fuse", self.stencilc("model.stn --dump-after=fuse"))
        self.assertEqual(list(self.files()), ["model.stn"])

    def test_wrong_values_are_named(self) -> None:
        for option in ("--target", "--emit", "--passes", "--disable", "--dump-after", "--layout", "--shape"):
            self.assertIn("wrong", self.stencilc(f"model.stn -o out.c {option}=wrong", status=2))
        self.assertIn("wrong", self.stencilc("model.stn -o out.c -D wrong=1", status=2))
        self.assertIn("did you mean 'openmp'", self.stencilc("flags --target=opnemp", status=2))
        self.assertIn("absent.stn", self.stencilc("absent.stn -o out.c", status=1))

    def test_a_full_disk_is_an_error(self) -> None:
        self.assertIn("standard output", self.call("sh", "-c", '"$0" --help >/dev/full', STENCILC, status=1))
        self.assertIn("No space", self.stencilc("model.stn -o /dev/full", status=1))


class Outputs(InFolder):
    def test_each_target_writes_its_files(self) -> None:
        self.stencilc("model.stn -o cpu.c")
        self.stencilc("model.stn -o gpu.c --target opencl --name other")
        self.assertEqual(sorted(self.files()), ["cpu.c", "cpu.h", "gpu.c", "gpu.cl", "gpu.h", "model.stn"])
        self.assertIn("model_create", self.read("cpu.h"))
        self.assertIn("other_create", self.read("gpu.h"))

    def test_a_stream_gets_the_c_alone(self) -> None:
        self.assertIn("model_create", self.stencilc("model.stn -o -"))
        self.assertEqual(self.stencilc("model.stn -o /dev/null"), "")
        self.assertEqual(list(self.files()), ["model.stn"])

    def test_output_is_the_same_from_any_folder(self) -> None:
        self.stencilc("model.stn -o out.c")
        elsewhere = self.write("elsewhere/model.stn", MODEL)
        self.call(STENCILC, elsewhere, "-o", elsewhere.with_name("out.c"))
        self.assertEqual(self.read("out.c"), self.read("elsewhere/out.c"))

    def test_a_failure_changes_no_file(self) -> None:
        self.stencilc("model.stn -o out.c")
        self.write("bad.stn", MODEL.replace("gain *", "gian *"))
        (self.folder / "out.cl").mkdir()
        before = self.files()
        self.assertIn("bad.stn:6:22: error:", self.stencilc("bad.stn -o out.c", status=1))
        self.assertIn("out.cl", self.stencilc("model.stn -o out.c --target=opencl", status=1))
        self.assertIn("absent/out.d", self.stencilc("model.stn -o out.c -Dn=5 -MD -MF absent/out.d", status=1))
        self.assertEqual(self.files(), before)

    def test_inputs_are_never_overwritten(self) -> None:
        self.write("eos.h", "#define SCALE 2\n")
        self.write("eos.stn", 'import "eos.h";\n' + MODEL)
        (self.folder / "link.c").symlink_to("model.stn")
        before = self.files()
        self.assertIn("overwrite the input", self.stencilc("eos.stn -o eos.c", status=2))
        self.assertIn("overwrite the input", self.stencilc("model.stn -o link.c", status=2))
        self.assertIn("overwrite the input", self.stencilc("model.stn -o out.c -MD -MF ./model.stn", status=2))
        self.assertIn("same file", self.stencilc("model.stn -o out.c -MD -MF ./out.h", status=2))
        self.assertIn("must end in .c", self.stencilc("model.stn -o model.stn", status=2))
        self.assertEqual(self.files(), before)

    def test_check_compares_and_writes_nothing(self) -> None:
        self.assertIn("No such file", self.stencilc("model.stn -o out.c --check", status=1))
        self.stencilc("model.stn -o out.c")
        self.stencilc("model.stn -o out.c --check")
        self.write("out.h", self.read("out.h") + "// edited\n")
        before = self.files()
        message = self.stencilc("model.stn -o out.c --check -MD", status=1)
        self.assertIn("\n-// edited\n", message)
        self.assertIn("out of date: 'out.h' (differs)\n", message)
        self.assertEqual(self.files(), before)

    def test_make_follows_the_dependencies(self) -> None:
        included = self.write("my parts/common.stn", MODEL)
        self.write("top.stn", 'include "common.stn";\n')
        self.write("Makefile", "out.c:\n\ttrue\ninclude out.d\n")
        self.stencilc("top.stn -o out.c -I 'my parts' -MD -MP")
        self.call("make", "-q", MAKEFLAGS="")
        later = (self.folder / "out.c").stat().st_mtime + 10
        os.utime(included, (later, later))
        self.call("make", "-q", status=1, MAKEFLAGS="")
        included.unlink()
        self.call("make", MAKEFLAGS="")


class Flags(InFolder):
    def test_flags_work_anywhere_on_the_command_line(self) -> None:
        self.write("host.c", HOST)
        sources = ["host.c", "out.c"]
        for target in ("c", "openmp", "opencl"):
            self.stencilc(f"model.stn -o out.c --target={target}")
            flags = shlex.split(self.stencilc(f"flags --target={target}"))
            for words in (flags + sources, sources + flags, flags + sources + flags):
                with self.subTest(words=words):
                    self.call("cc", "-Wl,--as-needed", *words, "-o", "host")
                    self.assertEqual(self.call("./host"), "10\n")
            needed = self.call("readelf", "-d", "host")
            self.assertEqual("libOpenCL" in needed, target == "opencl")
            self.assertNotIn("libpng", needed)

    def test_main_takes_the_run_options(self) -> None:
        self.stencilc("model.stn -o out.c --main")
        self.call("cc", "-Wl,--as-needed", *shlex.split(self.stencilc("flags")), "out.c", "-o", "program")
        self.assertEqual(self.call("./program", "--set", "gain=2", "--print", "total"), "total = 20\n")

    def test_the_compiler_works_when_moved_or_linked(self) -> None:
        moved = self.folder / "my tools, [new]"
        for part in ("include", "lib"):
            shutil.copytree(STENCILC.parent / part, moved / part)
        link = self.folder / "link"
        link.symlink_to(shutil.copy(STENCILC, moved))
        self.assertIn(f"-I{moved}/include", shlex.split(self.call(link, "flags")))
        self.assertEqual(self.call(link, "run", "model.stn", "--print", "total"), "total = 10\n")
        with (moved / "include/stencilc/program.h").open("a") as header:
            header.write("#error the header changed\n")
        self.assertIn("the header changed", self.call(link, "run", "model.stn", status=1))
        shutil.rmtree(moved / "lib")
        self.assertIn("libstencilc.a", self.call(link, "flags", status=1))


class Run(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.write("logger", LOGGER).chmod(0o755)
        self.write("builds.log", "")
        self.environment["CC"] = "./logger cc"
        self.programs = self.folder / "cache/programs"

    def assert_run(self, options: str, total: int, builds: int, **variables: str) -> None:
        self.assertEqual(self.stencilc(f"run model.stn --print total {options}", 0, **variables), f"total = {total}\n")
        self.assertEqual(len(self.read("builds.log").splitlines()), builds)

    def test_a_program_is_built_once_for_each_source_and_command(self) -> None:
        self.assert_run("", 10, builds=1)
        self.assert_run("--set gain=3", 30, builds=1)
        self.assert_run("-D n=5", 15, builds=2)
        self.assert_run("", 10, builds=3, CFLAGS="-O0")
        self.assert_run("", 10, builds=4, CC="./logger clang")
        self.assert_run("", 10, builds=4)
        self.assert_run("--force-compile", 10, builds=5)
        self.write("logger", LOGGER + "# a new release\n")
        self.assert_run("", 10, builds=6)
        self.assertEqual(len(list(self.programs.iterdir())), 5)

    def test_cflags_replace_the_defaults(self) -> None:
        self.assert_run("", 10, builds=1)
        self.assert_run("--strict-fp", 10, builds=2, CFLAGS="-O1 -ffp-contract=fast")
        default, replaced = self.read("builds.log").splitlines()
        self.assertIn("-O3 -march=native", default)
        self.assertTrue(replaced.startswith("cc -O1 -ffp-contract=fast -ffp-contract=off -fopenmp"), replaced)
        self.assertNotIn("native", replaced)

    def test_a_damaged_program_is_built_again(self) -> None:
        self.assert_run("", 10, builds=1)
        [program] = self.programs.iterdir()
        whole = program.read_bytes()
        for builds, damaged in enumerate((b"", whole[:5000], whole[:4096] + bytes(4096) + whole[8192:]), start=2):
            program.write_bytes(damaged)
            self.assert_run("", 10, builds=builds)

    def test_runs_share_a_cache_in_parallel(self) -> None:
        lines = [f"run model.stn --print total --set gain={gain}" for gain in range(4)]
        with ThreadPoolExecutor(len(lines)) as pool:
            self.assertEqual(list(pool.map(self.stencilc, lines)), [f"total = {10 * gain}\n" for gain in range(4)])
        self.assertEqual(len(list(self.programs.iterdir())), 1)

    def test_the_cache_must_be_private(self) -> None:
        self.assert_run("", 10, builds=1)
        self.assertEqual(self.programs.stat().st_mode & 0o777, 0o700)
        self.programs.chmod(0o777)
        self.assertIn("other users", self.stencilc("run model.stn", status=1))
        self.assertIn("STENCILC_CACHE", self.stencilc("run model.stn", status=1, STENCILC_CACHE="model.stn/cache"))

    def test_faults_of_the_c_compiler_are_named(self) -> None:
        self.assertIn("cannot run the C compiler 'absent'", self.stencilc("run model.stn", status=1, CC="absent"))
        self.assertIn("-fabsent", self.stencilc("run model.stn", status=1, CFLAGS="-fabsent"))
        self.assertIn("built program", self.stencilc("run model.stn", status=1, CC="true"))
        self.assertIn("$CFLAGS", self.stencilc("run model.stn", status=2, CFLAGS="-DA='b"))

    def test_odd_file_names_stay_text(self) -> None:
        name = "2 é \"quoted\" $(name) `name` %s ??.stn"
        self.write(name, MODEL)
        self.assertEqual(self.call(STENCILC, "run", name, "--print", "total"), "total = 10\n")

    def test_the_programs_status_is_passed_on(self) -> None:
        self.assertIn("did you mean 'gain'", self.stencilc("run model.stn --set gian=2", status=2))
        self.assertIn("absent.npy", self.stencilc("run model.stn --in a=absent.npy", status=1))

    def test_a_level_that_only_the_host_reads_is_kept(self) -> None:
        self.write("count.stn", "time t: steps 5; field u(t); kernel count { for t { u[t+1] = u + 1; } }")
        self.assertEqual(self.stencilc("run count.stn --print u --print u[t-2]"), "u = 5\nu[t-2] = 3\n")

    def test_tune_shares_the_program_of_run(self) -> None:
        self.assert_run("", 10, builds=1)
        self.assertIn("nothing to tune", self.stencilc("tune model.stn"))
        self.assert_run("", 10, builds=1)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
