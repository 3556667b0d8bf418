"""What the system tests and benchmarks share: they run the real program in a scratch folder."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, Sequence

SOURCE = Path(__file__).resolve().parents[2]
PLAYFARM = Path(os.environ.get("PLAYFARM", SOURCE / "build" / "playfarm")).resolve()
MPIRUN = os.environ.get("MPIRUN", "mpirun")
CONFIGS = SOURCE / "configs"
REFERENCE = SOURCE.parent / "shared" / "reference"
EXIT_SKIPPED = 77

Json = dict[str, Any]


def mpirun(ranks: int, *options: str) -> list[str]:
    """The words that start a job on this machine, as a user would."""
    keep_mpi_leaks_quiet = ["-x", "ASAN_OPTIONS=detect_leaks=0"]
    return [MPIRUN, "--allow-run-as-root", "--oversubscribe", *keep_mpi_leaks_quiet, *options, "-n", str(ranks)]


def playfarm(*arguments: object, folder: Path | None = None, status: int | None = 0,
             launcher: Sequence[str] = ()) -> subprocess.CompletedProcess[str]:
    """Runs the program and, unless `status` is None, insists on that exit status."""
    command = [*launcher, str(PLAYFARM), *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", errors="replace", check=False)
    if status is not None and done.returncode != status:
        raise AssertionError(f"{command} exited {done.returncode}, not {status}:\n{done.stderr}")
    return done


def without_timing(value: Any) -> Any:
    """A result less everything that depends on the clock or the machine."""
    if isinstance(value, dict):
        return {key: without_timing(item) for key, item in value.items() if key != "timing"}
    return [without_timing(item) for item in value] if isinstance(value, list) else value


class Case(unittest.TestCase):
    """A test with a scratch folder, in which the program runs."""

    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="playfarm-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, content: str | Json) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding="utf-8")
        return path

    def output(self, *arguments: object, launcher: Sequence[str] = ()) -> str:
        return playfarm(*arguments, folder=self.folder, launcher=launcher).stdout

    def result(self, *arguments: object, launcher: Sequence[str] = ()) -> Json:
        """The one object that the command prints with --json."""
        result: Json = json.loads(self.output(*arguments, "--json", launcher=launcher))
        return result

    def refusal(self, *arguments: object, launcher: Sequence[str] = ()) -> str:
        """The message of a command that must exit as for bad input."""
        return playfarm(*arguments, folder=self.folder, status=2, launcher=launcher).stderr


def main(needs_reference: bool = False) -> None:
    if needs_reference and not REFERENCE.is_dir():
        sys.exit(EXIT_SKIPPED)
    unittest.main()
