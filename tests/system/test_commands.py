"""What the core commands and the config promise."""

import json
import os
import pty
import subprocess
from contextlib import suppress

import harness
from harness import CONFIGS, PLAYFARM, Json, without_timing
from jobs import rows, sleepy_config, whole_log

CARDS = CONFIGS / "cards.json"
THESIS = (CONFIGS / "cards-thesis.json", "--set", "search.games=10", "--set", "measure.games=200", "-j", 1)


class Commands(harness.Case):
    def synthetic(self, **changes: object) -> str:
        config = sleepy_config(0, generations=30, population=20)
        config["game"]["noise"] = 0.1
        return str(self.write("config.json", {**config, **changes}))

    def tried(self) -> list[list[float]]:
        return [json.loads(row[0]) for row in rows(self.folder / "playfarm.db", "SELECT parameters FROM raw_trials")]

    def test_simulate(self) -> None:
        fair_start = 'terms.fair={"metrics":"*.win_rate","pool":"mean","shape":"target","target":0.5,"weight":0}'
        result = self.result("simulate", CARDS, "--games", 101, "--param", "storm.COST=4", "--set", fair_start, "-j", 1)
        self.assertEqual((result["games"], result["parameters"]["Storm.cost"]), (303, 4))
        rates = [scenario["wins"] / scenario["games"] for scenario in result["scenarios"]]
        terms = {name: term["value"] for name, term in result["terms"].items()}
        self.assertAlmostEqual(terms.pop("fair"), abs(sum(rates) / 3 - 0.5))
        self.assertAlmostEqual(terms["eval1"], sum(100 - 400 * (rate - 0.5) ** 2 for rate in rates))
        self.assertEqual(terms["eval2"], -5)
        self.assertAlmostEqual(result["fitness"]["value"], sum(terms.values()))
        self.assertLess(result["fitness"]["low"], result["fitness"]["value"])

    def test_the_best_is_measured_on_fresh_games(self) -> None:
        run = self.result("run", self.synthetic(), "-j", 1)
        self.assertEqual(run["verdict"], "improved")
        patch = [f"--param={name}={value}" for name, value in run["best"]["parameters"].items()]
        again: Json = self.result("simulate", "config.json", *patch, "-j", 1)
        self.assertEqual(again["fitness"], run["best"]["fitness"])
        self.assertNotEqual(self.result("simulate", "config.json", *patch, "--search-games", "-j", 1)["fitness"],
                            run["best"]["fitness"])
        self.assertEqual(self.result("show", "playfarm.db"), run)
        self.assertIn(run["best"]["patch"][0], self.output("show", "playfarm.db"))

    def test_no_change_when_nothing_helps(self) -> None:
        terms = {"score": {"metrics": "*.score"}, "size": {"parameters": "*", "shape": "change", "scale": -100}}
        run = self.result("run", self.synthetic(terms=terms), "-j", 1)
        self.assertEqual((run["verdict"], run["best"]["patch"], run["improvement"]["high"]), ("no change", [], 0))

    def test_locks_steps_and_ties(self) -> None:
        rules = {"x0": {"lock": True}, "x1": {"step": 2}, "x2|x3": {"tie": True}, "x3": {"range": [0, 1]}}
        self.result("run", self.synthetic(parameters=rules), "-j", 1)
        self.assertEqual({values[0] for values in self.tried()}, {0})
        self.assertEqual({values[1] for values in self.tried()}, {-2, 0, 2})
        self.assertEqual({(values[2], values[3]) for values in self.tried()}, {(0, 0), (1, 1)})

    def test_a_constraint(self) -> None:
        few = {"few": {"parameters": "*", "shape": "changed", "at_most": 2}}
        run = self.result("run", self.synthetic(constraints=few), "-j", 1)
        self.assertEqual((len(run["best"]["patch"]), run["best"]["constraints_met"]), (2, True))

    def test_a_held_out_scenario_is_only_measured(self) -> None:
        run = self.result("run", self.synthetic(scenarios={"s1": {"held_out": True}}), "-j", 1)
        self.assertEqual((run["games"], run["best"]["games"]), (30 * 20 * 4, 40))

    def test_extending_equals_a_longer_run(self) -> None:
        longer = self.result("run", *THESIS, "--budget", 3000, "--db", "long.db")
        self.assertEqual(self.result("run", *THESIS, "--budget", 1200)["games"], 1200)
        self.assertEqual(without_timing(self.result("resume", "playfarm.db", "--budget", 3000, "-j", 1)),
                         without_timing(longer))
        self.assertEqual(whole_log(self.folder / "playfarm.db"), whole_log(self.folder / "long.db"))
        self.assertIn("already", self.refusal("resume", "playfarm.db", "--budget", 600, "-j", 1))

    def test_starting_from_an_earlier_run(self) -> None:
        first = self.result("run", self.synthetic(), "--db", "first.db", "-j", 1)
        self.result("run", "config.json", "--from", "first.db", "--seed", 2, "-j", 1)
        self.assertEqual(self.tried()[0], list(first["best"]["parameters"].values()))

    def test_repeat_and_compare(self) -> None:
        config = self.synthetic()
        printed = (self.output("run", config, "--repeat", 6, "--budget", n, "--json", "-j", 1) for n in (160, 4800))
        short, long = ([json.loads(line) for line in text.splitlines()] for text in printed)
        self.assertEqual([run["seed"] for run in long], list("123456"))
        self.result("run", config, "--budget", 160, "-j", 1)  # the first again, which must not count twice
        groups = self.result("compare", "playfarm.db")["groups"]
        self.assertEqual([group["runs"] for group in groups], [[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12]])
        means = [sum(run["best"]["fitness"]["value"] for run in runs) / 6 for runs in (short, long)]
        self.assertAlmostEqual(groups[1]["difference"]["value"], means[1] - means[0])
        self.assertGreater(groups[1]["difference"]["low"], 0)
        self.result("run", config, "--set", "terms.score.weight=2", "--db", "other.db", "-j", 1)
        chosen = self.result("compare", "playfarm.db:1,3-4", "other.db")["groups"]
        self.assertEqual([(group["runs"], group["comparable"]) for group in chosen], [([1, 3, 4], True), ([1], False)])

    def test_simulations_are_not_taken_for_searches(self) -> None:
        for values in ((), ("--param", "x0=1")):
            self.result("simulate", self.synthetic(), *values, "--db", "playfarm.db", "-j", 1)
        searched = self.result("run", "config.json", "-j", 1)
        self.result("simulate", "config.json", "--seed", 2, "--db", "playfarm.db", "-j", 1)
        self.assertEqual([group["runs"] for group in self.result("compare", "playfarm.db")["groups"]],
                         [[1, 4], [2], [3]])
        self.assertEqual(self.result("resume", "playfarm.db", "-j", 1), searched)

    def test_a_long_command_line_reaches_the_ranks(self) -> None:
        words = ["--param", "x0=1"] * 12000 + ["--param", "x1=2"]
        self.assertEqual(self.result("simulate", self.synthetic(), *words, "-j", 2)["patch"],
                         ["x0: 0 -> 1", "x1: 0 -> 2"])

    def test_rescore(self) -> None:
        best = self.result("run", *THESIS, "--budget", 3000)["best"]
        rescored = self.result("rescore", "playfarm.db", "--set", "terms.eval4.weight=4")
        measured = next(finding for finding in rescored["measured"] if finding["role"] == "best")
        expected = best["fitness"]["value"] + 3 * best["terms"]["eval4"]["value"]
        self.assertAlmostEqual(measured["fitness"]["value"], expected)
        scores = [leader["fitness"] for leader in rescored["leaders"]]
        self.assertEqual((len(scores), scores), (10, sorted(scores, reverse=True)))
        self.assertIn("only terms", self.refusal("rescore", "playfarm.db", "--set", "game.player=random"))

    def test_check(self) -> None:
        checked = self.result("check", self.synthetic())
        self.assertEqual((checked["ranges"]["x0"], checked["planned_games"]), ([-3, 3], 4800))
        self.assertTrue(checked["repeatable"])
        self.assertIn("s1.score", self.output("check", "config.json"))

    def test_help(self) -> None:
        self.assertRegex(self.output("--version"), r"^playfarm \d+\.\d+")
        self.assertIn("simulate CONFIG", self.output("--help"))
        self.assertIn("--budget", self.output("run", "--help"))

    def test_a_terminal_gets_a_bar(self) -> None:
        ours, theirs = pty.openpty()
        shown = b""
        with subprocess.Popen([PLAYFARM, "run", self.write("slow.json", sleepy_config(0.002)), "-j", "2"],
                              cwd=self.folder, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm"}):
            os.close(theirs)
            with suppress(OSError):  # how a terminal says that the other side has gone
                while data := os.read(ours, 4096):
                    shown += data
        os.close(ours)
        self.assertRegex(shown.decode(), r"\r\[#+ +\] +\d+% generation \d+, best .* games/s, .* left")


harness.main()
