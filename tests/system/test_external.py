"""The external game, with real simulators that behave well and badly."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable
from unittest import mock

from harness import PLAYFARM, SOURCE, Case, Json, main, playfarm, without_timing

PYTHON = [sys.executable, "-I", "-S"]
X = {"type": "real", "original": 0.5, "range": [-2, 2]}


def is_alive(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class External(Case):
    def setUp(self) -> None:
        super().setUp()
        self.home = self.folder / "my gamé"
        self.scratch = self.folder / "tmp"
        self.home.mkdir()
        self.scratch.mkdir()
        shutil.copy(SOURCE / "tests" / "data" / "simulator.py", self.home)
        self.enterContext(mock.patch.dict(os.environ, TMPDIR=str(self.scratch)))

    def config(self, behaviour: str = "good", **settings: object) -> Path:
        game = {"name": "external", "command": [*PYTHON, "simulator.py", behaviour], "parameters": {"x": X},
                "two_sided": True, "numbers": {"score": {}}, **settings}
        return self.write("my gamé/experiment.json", {
            "game": game, "budget": 4000, "search": {"method": "ga"}, "measure": {"games": 100},
            "terms": {"even": {"metrics": "*.score", "shape": "target", "target": -1, "scale": -1}}})

    def simulate(self, config: Path, games: int = 60) -> Json:
        result: Json = without_timing(self.result("simulate", config, "-j", 1, "--games", games))
        return result

    def failure(self, config: Path, games: int = 200) -> str:
        done = playfarm("simulate", config, "-j", 1, "--games", games, "--json", folder=self.folder, status=1)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def notes(self, name: str) -> list[Any]:
        path = self.home / name
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 30
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


class Protocol(External):
    def test_requests_hold_what_was_declared_and_replies_are_counted(self) -> None:
        parameters = {"x": X, "n \"é\"": {"type": "integer", "original": 3, "range": [1, 9]},
                      "rate": {"type": "log", "original": 1, "range": [0.001, 10]},
                      "gear": {"type": "choice", "original": "axe", "choices": ["axe", 2, True]}}
        scenarios = {"all": {"settings": {"map": ["a", {"b": None}]}}, "some": {"parameters": ["X"]}}
        config = self.config("record", parameters=parameters, scenarios=scenarios)
        result = self.result("simulate", config, "-j", 1, "--games", 300, "--param", "gear=true", "--param", "x=1")
        requests = [request for request in self.notes("requests") if request["seeds"]]
        for scenario, gear, settings in (("all", "true", {"map": ["a", {"b": None}]}), ("some", '"axe"', {})):
            own = [request for request in requests if request["scenario"] == scenario]
            self.assertEqual(json.dumps(own[0]["parameters"], ensure_ascii=False),
                             f'{{"x": 1.0, "n \\"é\\"": 3, "rate": 1.0, "gear": {gear}}}')
            self.assertEqual(own[0]["settings"], settings)
            seeds = [seed for request in own for seed in request["seeds"]]
            self.assertEqual(len(set(seeds)), 300)
            self.assertTrue(0 < min(seeds) and 2 ** 30 < max(seeds) < 2 ** 31)
            self.assertEqual([seed % 2 for seed in seeds], [0, 1] * 150)
            scores = [random.Random(seed).gauss(1, 1) for seed in seeds]
            self.assertAlmostEqual(result["metrics"][f"{scenario}.score"]["value"], sum(scores) / 300, delta=1e-6)
            self.assertAlmostEqual(result["metrics"][f"{scenario}.win_rate"]["value"], sum(s > 0 for s in scores) / 300)

    def test_a_run_is_the_same_on_any_number_of_workers(self) -> None:
        alone = self.result("run", self.config(), "-j", 1, "--db", "alone.db")
        self.assertLess(alone["best"]["parameters"]["x"], 0)
        (self.home / "starts").unlink()
        shared = self.result("run", self.config(environment={"LEVEL": "a b"}), "-j", 2, "--db", "shared.db")
        self.assertEqual(without_timing(shared), without_timing(alone))
        started = [start["environment"] for start in self.notes("starts")]
        self.assertEqual(sorted(each["PLAYFARM_WORKER"] for each in started), ["0", "1"])
        self.assertEqual(len({each["PLAYFARM_SCRATCH"] for each in started}), 2)
        self.assertEqual(started[0]["LEVEL"], "a b")
        self.assertEqual([name for name in started[0] if name.startswith(("OMPI_", "PMIX_"))], [])

    def test_chatter_windows_text_a_slow_start_and_crashes_that_pass_change_nothing(self) -> None:
        expected = self.simulate(self.config())
        for behaviour in ("chatty", "windows", "flaky"):
            with self.subTest(behaviour):
                self.assertEqual(self.simulate(self.config(behaviour)), expected)
        self.assertTrue(list(self.home.glob("failed-*")))
        self.assertEqual((self.home / "logs" / "simulator-0.log").read_text().count('"games": []'), 60)
        self.assertEqual(self.simulate(self.config("slow-start", timeout=0.5)), expected)

    def test_replay_shows_what_the_simulator_printed(self) -> None:
        told = self.output("replay", self.config("chatty"), "--game", 3)
        [seed] = re.findall(r"Seed: (\d+)", told)
        self.assertIn(f"{seed} ....", told)
        self.assertIn(str(random.Random(int(seed)).gauss(0.5, 1)), told)
        self.output("replay", self.config("record"))
        self.assertTrue(self.notes("requests")[-1]["narrate"])

    def test_check_tells_whether_the_seed_decides(self) -> None:
        for behaviour, repeatable in (("good", True), ("unseeded", False), ("seeded-once", False)):
            with self.subTest(behaviour):
                self.assertEqual(self.result("check", self.config(behaviour))["repeatable"], repeatable)

    def test_intervals_hold_without_seeds(self) -> None:
        config = self.config("unseeded", scenarios={f"s{i}": {} for i in range(200)})
        metrics = self.simulate(config, games=64)["metrics"]
        covered = sum(metrics[f"s{i}.score"]["low"] < 0.5 < metrics[f"s{i}.score"]["high"] for i in range(200))
        self.assertGreaterEqual(covered, 172)  # under 1 in a million, if 190 are expected


class OneShot(External):
    def shell(self, script: str, *arguments: str, mode: str = "one-shot", **settings: object) -> Path:
        command = ["sh", "-c", script, "sh", *arguments]
        return self.config("good", **{"command": command, "mode": mode, "two_sided": False, "retries": 0, **settings})

    def test_it_gives_what_a_persistent_simulator_gives(self) -> None:
        self.write("my gamé/once.py", "import json, random, sys\n"
                   "request = json.load(sys.stdin)\n"
                   "assert request == json.load(open(sys.argv[3])) and request['seeds'] == [int(sys.argv[1])]\n"
                   "score = random.Random(int(sys.argv[1])).gauss(float(sys.argv[2].removeprefix('--x=')), 1)\n"
                   "game = {'outcome': 'win' if score > 0 else 'loss', 'score': score}\n"
                   "open(sys.argv[4], 'w').write(json.dumps(game, indent=1))\n")
        command = [*PYTHON, "once.py", "{seed}", "--x={x}", "{request}", "{result}"]
        expected = self.simulate(self.config(), 6)
        self.assertEqual(self.simulate(self.config(command=command, mode="one-shot"), 6), expected)

    def test_arguments_stay_text(self) -> None:
        risky = "{seed}; touch $(echo made) '\""
        parameters = {"word": {"type": "choice", "original": risky, "choices": [risky]}}
        config = self.shell('printf "%s\\n" "$@" > words; echo noise; echo 2.5', "{word}", "{scenario}", "{{word}}",
                            '{"a": ${b}}', mode="one-shot-stdout", parameters=parameters)
        self.assertEqual(self.simulate(config, 2)["metrics"]["main.score"]["value"], 2.5)
        self.assertEqual((self.home / "words").read_text().splitlines(), [risky, "main", "{word}", '{"a": ${b}}'])

    def test_optional_numbers_and_flags(self) -> None:
        numbers = {"score": {"optional": True, "resolution": 1e-12}, "odd": {"type": "flag"}}
        script = """[ $(($1 % 2)) = 1 ] && echo '{"odd": true, "score": 3e-9}' || echo '{"odd": false}'"""
        metrics = self.simulate(self.shell(script, "{seed}", mode="one-shot-stdout", numbers=numbers), 4)["metrics"]
        self.assertEqual(metrics["main.odd"]["value"], 0.5)
        self.assertAlmostEqual(metrics["main.score"]["value"] * 1e9, 3)

    def test_mistakes_in_a_reply_are_named(self) -> None:
        for reply, complaint in (('{"score": 1, "Score": 2}', "a key twice"), ('{"score": 0,5}', "decimal point"),
                                 ("{'score': 1}", "double quotes")):
            config = self.shell('echo "$1"', reply, mode="one-shot-stdout", numbers={"score": {"optional": True}})
            self.assertIn(complaint, self.failure(config))

    def test_the_program_starts_clean(self) -> None:
        self.failure(self.config(command=["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"], files=[],
                                 mode="one-shot"), 1)
        self.failure(self.config(command=["ls", "/proc/self/fd"], mode="one-shot", retries=0), 1)
        log = (self.home / "logs" / "simulator-0.log").read_text()
        self.assertEqual(set(re.findall(r"Sig...:\s*(\w+)", log)), {"0" * 16})
        self.assertTrue(log.endswith("0\n0\n1\n2\n3\n"), log)  # 3 is the listing itself

    def test_faults(self) -> None:
        for script, complaint in (('echo 1 > "$1"; exit 4', "exited with status 4"), ("echo 1", "without a reply"),
                                  ('echo nan > "$1"', "NaN"), ("sleep 60", "timed out"), ('yes > "$1"', "flooded")):
            with self.subTest(script):
                config = self.shell(script, "{result}", timeout=0.4 if "sleep" in script else 60)
                self.assertIn(complaint, self.failure(config))


class Faults(External):
    def test_each_is_named_after_bounded_retries(self) -> None:
        complaints = {"crash": "killed by signal 9", "quit": "status 0 without a reply", "nan": "NaN",
                      "infinity": "infinity", "null": 'null (or NaN) for "score"', "missing": 'nothing for "score"',
                      "text": "must be a number", "outcome": '"victory"', "garbage": "not JSON: Loading...",
                      "flood-reply": "flooded", "huge": '"resolution"'}
        for behaviour, complaint in complaints.items():
            with self.subTest(behaviour):
                (self.home / "starts").unlink(missing_ok=True)
                message = self.failure(self.config(behaviour, retries=1))
                self.assertIn(complaint, message)
                self.assertIn("  last words ?[2J\n", message)
                self.assertIn(len(self.notes("starts")), (1,) if behaviour == "huge" else (2, 3))

    def test_replies_that_do_not_match_their_requests(self) -> None:
        self.assertIn("games for", self.failure(self.config("short")))
        self.assertIn("something other than", self.failure(self.config("twice", retries=0)))
        self.assertIn("$PLAYFARM_REPLIES", self.failure(self.config("stdout", start_timeout=0.3, retries=0)))

    def test_the_command_in_the_message_reproduces_the_fault(self) -> None:
        command = self.failure(self.config("nan")).splitlines()[-1]
        self.assertRegex(command, r'"seeds":\[\d+\]')
        again = subprocess.run(command, shell=True, capture_output=True, text=True, check=True)
        self.assertIn('"score": NaN', again.stdout)

    def test_a_fault_is_pinned_on_its_seed_when_replies_come_in_lists(self) -> None:
        shutil.copy(SOURCE / "examples" / "python" / "playfarm_adapter.py", self.home)
        self.write("my gamé/game.py", "from playfarm_adapter import serve\nserve(lambda _, seed: 1 / (seed % 101))\n")
        config = self.config(command=[sys.executable, "game.py"], two_sided=False, retries=1)
        message = self.failure(config, 3000)
        self.assertIn("ZeroDivisionError", message)
        self.assertEqual([int(seed) % 101 for seed in re.findall(r'"seeds":\[(\d+)\]', message)], [0])

    def test_a_flood_of_log_is_cut_short_and_fills_no_disk(self) -> None:
        self.assertIn("flooded", self.failure(self.config("flood-log", retries=0)))
        self.assertLess(sum(log.stat().st_size for log in (self.home / "logs").iterdir()), 9 << 20)


class Children(External):
    def assert_all_gone(self, count: int) -> None:
        self.assertEqual(len(self.notes("pids")), count)
        self.wait_until(lambda: not any(map(is_alive, self.notes("pids"))))
        self.wait_until(lambda: not list(self.scratch.glob("playfarm-simulator-*")))

    def test_none_outlives_a_time_out(self) -> None:
        self.assertIn("raise game.timeout", self.failure(self.config("family-hang", timeout=0.5, retries=0)))
        self.assert_all_gone(3)

    def test_none_outlives_a_killed_worker(self) -> None:
        for workers in (1, 2):
            with self.subTest(workers=workers):
                for name in ("pids", "hanging"):
                    (self.home / name).unlink(missing_ok=True)
                command = [str(PLAYFARM), "simulate", str(self.config("family-hang")), "-j", str(workers)]
                with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as launched:
                    try:
                        self.wait_until(lambda: self.notes("hanging") and len(self.notes("pids")) == 3 * workers)
                        self.assertTrue(all(map(is_alive, self.notes("pids"))))
                    finally:
                        os.killpg(launched.pid, signal.SIGKILL)
                self.assert_all_gone(3 * workers)


class Builds(External):
    def test_resume_takes_only_the_same_build_and_reading_runs_nothing(self) -> None:
        self.write("my gamé/data/units.txt", "1")
        config = self.config(files=["simulator.py", "data"])
        finished = self.result("run", config, "-j", 1, "--budget", 500)
        for command in (["show"], ["compare"], ["query", "SELECT 1"], ["report", "-o", "r.html"],
                        ["export", "-o", "out"]):
            self.output(command[0], "playfarm.db", *command[1:])
        self.assertEqual(len(self.notes("starts")), 1)
        self.assertEqual(list(json.loads((self.folder / "out" / "values.json").read_text())), ["x"])

        resume = ("resume", "playfarm.db", "-j", 1, "--budget", 1000)
        self.write("my gamé/data/units.txt", "2")
        self.assertIn("data/units.txt has changed", self.refusal(*resume))
        self.write("my gamé/data/units.txt", "1")
        extra = self.write("my gamé/data/more.txt", "")
        self.assertIn("data/more.txt is new", self.refusal(*resume))
        extra.unlink()
        self.assertEqual(self.result("show", "playfarm.db"), finished)
        self.assertEqual(len(self.notes("starts")), 1)

        moved = self.home.rename(self.folder / "moved")
        self.assertIn("PLAYFARM_SIMULATOR_FOLDER", self.refusal(*resume))
        with mock.patch.dict(os.environ, PLAYFARM_SIMULATOR_FOLDER=str(moved)):
            self.assertEqual(self.result(*resume)["status"], "finished")

    def test_a_program_rebuilt_during_a_run_is_refused(self) -> None:
        self.write("my gamé/game.sh", "echo 1; echo '# rebuilt' >> game.sh\n")
        config = self.config(command=["sh", "game.sh"], mode="one-shot-stdout", two_sided=False)
        self.assertIn("game.sh has changed", self.refusal("simulate", config, "-j", 1))

    def test_bad_configs_are_refused_before_anything_runs(self) -> None:
        cases: list[tuple[Json, str]] = [
            ({"command": []}, "game.command"), ({"command": ["python3 game.py"]}, "its own item"),
            ({"command": ["./simulator.py"]}, "executable"), ({"command": ["sh", 1]}, "game.command[1]"),
            ({"command": ["sh", "{seed}"]}, "{seed} stands for nothing"), ({"files": ["lost.py"]}, "game.files[0]"),
            ({"files": ["."]}, "holds the config"), ({"two_sided": False, "numbers": {}}, "report something"),
            ({"numbers": {"outcome": {}}}, "uses this name"), ({"scenarios": {}}, "no scenario"),
            ({"scenarios": {"a": {"parameters": ["y"]}}}, 'no parameter matches "y"'),
            ({"parameters": {"x": {**X, "type": "integer"}}}, "x.original: expected a whole number"),
            ({"parameters": {"x": {**X, "type": "log"}}}, "above 0"),
            ({"parameters": {"x": {**X, "range": [1, 2]}}}, "include the original"),
            ({"parameters": {"x": {"type": "choice", "original": "c", "choices": ["a"]}}}, "one of the choices"),
            ({"parameters": {"x": {"type": "choice", "original": "a", "choices": ["a", "A"]}}}, "twice"),
        ]
        for settings, complaint in cases:
            with self.subTest(complaint):
                self.assertIn(complaint, self.refusal("run", self.config(**settings), "-j", 1))
        self.assertEqual(self.notes("starts"), [])
        self.assertFalse((self.folder / "playfarm.db").exists())


if __name__ == "__main__":
    main()
