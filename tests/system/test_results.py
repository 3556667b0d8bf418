"""show, simulate, explain, sweep, replay and export, each against plain simulations."""

import csv
import json
import os
import sqlite3
import subprocess
from contextlib import closing

from harness import CONFIGS, PLAYFARM, Json, main, playfarm
from jobs import JobCase, saved_games, sleepy_config, wait_for
from results import RunCase


def figures(result: Json) -> Json:
    return {key: result[key] for key in ("games", "scenarios", "parameters", "metrics", "terms", "fitness")}


class Simulate(RunCase):
    def test_a_stored_individual(self) -> None:
        self.assertEqual(figures(self.result("simulate", "run.db", "-j", 1)), figures(self.best))
        other = self.result("simulate", "cards.json", "--from", "run.db", "--individual", 23, "-j", 1, "--games", 1)
        self.assertEqual(other["parameters"], {row["parameter"]: row["value"] for row in
                                               self.query("SELECT * FROM parameters WHERE individual = 23")})
        self.assertIn("no individual 9999", self.refusal("simulate", "run.db", "--individual", 9999, "-j", 1))
        self.write("other.json", {"game": {"name": "synthetic"}})
        self.assertIn("does not fit", self.refusal("simulate", "other.json", "--from", "run.db", "-j", 1))

    def test_a_stored_simulation_is_a_run_like_any_other(self) -> None:
        self.assertEqual(self.simulate(self.patch, "--db", "run.db")["run"], 2)
        shown = self.result("show", "run.db")
        self.assertEqual((figures(shown["best"]), figures(shown["original"]), shown["improvement"]),
                         (figures(self.best), figures(self.original), self.runs[0]["improvement"]))
        self.assertEqual([row["fitness"] for row in self.query("SELECT fitness FROM wide")],
                         [self.original["fitness"]["value"], self.best["fitness"]["value"]])
        self.assertRegex(self.output("show", "run.db", "--list"), r"\n +1 +cards +cards +ga .*\n +2 .* simulation")

    def test_candidates(self) -> None:
        self.write("ideas.csv", "\ufeffMy ideas\r\nName;storm.COST;Scout.attack\r\ndear;4,0;\r\n;;\r\n;1;2\r\n")
        listed = self.simulate({}, "--candidates", "ideas.csv", "--games", 50, "--db", "run.db")["candidates"]
        self.assertEqual({each["label"]: figures(each) for each in listed},
                         {"dear": figures(self.simulate({"Storm.cost": 4}, "--games", 50)),
                          "line 5": figures(self.simulate({"Storm.cost": 1, "Scout.attack": 2}, "--games", 50))})
        self.assertEqual(self.result("show", "run.db")["best"]["patch"], [])
        self.assertEqual(figures(self.result("simulate", "run.db", "--individual", 3, "--games", 50, "-j", 1)),
                         figures(listed[1]))

    def test_a_candidate_with_a_typeset_minus(self) -> None:
        self.write("reals.json", {"game": {"name": "synthetic", "kind": "real"}})
        self.write("ideas.csv", "name;x0\nlower;\u22121,5\n")
        result = self.result("simulate", "reals.json", "--candidates", "ideas.csv", "--games", 1, "-j", 1)
        self.assertEqual(result["candidates"][0]["patch"], ["x0: 0 -> -1.5"])

    def test_bad_candidates(self) -> None:
        for text, message in {"Storm.cost,Scout.atack\n1,2": 'bad.csv:1: no parameter is named "Scout.atack"; did',
                              "Storm.cost\n1\nmany": 'bad.csv:3: Storm.cost cannot be "many"',
                              "Storm.cost\n1,2": "bad.csv:2: \"2\" is in a column that has no heading",
                              "Storm.cost,storm.cost\n1,2": "two columns", "Storm.cost\n": "no row"}.items():
            self.write("bad.csv", text)
            said = self.refusal("simulate", "cards.json", "--candidates", "bad.csv", "--db", "new.db", "-j1")
            self.assertIn(message, said)
        self.assertFalse((self.folder / "new.db").exists())

    def test_kept_games_add_up_and_can_be_found(self) -> None:
        kept = self.result("simulate", "run.db", "--db", "run.db", "--keep-games", "-j", 2)
        self.assertEqual(figures(kept), figures(self.best))
        for row in self.query("SELECT scenario, avg(outcome = 'win') AS win_rate, avg(turns) AS turns FROM wide_games"
                              " WHERE individual = 2 GROUP BY scenario"):
            for name in ("win_rate", "turns"):
                self.assertAlmostEqual(row[name], self.best["metrics"][f"{row['scenario']}.{name}"]["value"])
        outcomes = {"a flawless win": "outcome = 'win' AND flawless_rate",
                    "loss and turns >= 19": "outcome = 'loss' AND turns >= 19",
                    "no ATK.Twin Blade.played, not win, turns!=9":
                    "NOT \"ATK.Twin Blade.play_rate\" AND outcome != 'win' AND turns != 9"}
        for outcome, condition in outcomes.items():
            first = self.query("SELECT min(game) AS game FROM wide_games WHERE individual = 2 AND scenario = 'ATK-BLK'"
                               f" AND {condition}")[0]["game"]
            self.assertEqual(self.output("replay", "run.db", "--find", outcome),
                             self.output("replay", "run.db", "--scenario", "ATK-BLK", "--game", first))
        turns = self.query("SELECT value FROM game_metrics"
                           " WHERE individual = 1 AND game = 7 AND metric = 'BLK-SPL.turns'")
        story = self.output("replay", "run.db", "--scenario", "BLK-SPL", "--game", 7, "--individual", "original")
        self.assertEqual(story.count("\nTurn "), turns[0]["value"])

    def test_a_tubstap_record(self) -> None:
        self.output("simulate", CONFIGS / "tbs-match.json", "--set", "game.red=sample", "--games", 1,
                    "--db", "run.db", "-j1")
        record = self.output("replay", "run.db", "--format", "sgf")
        self.assertTrue(record.startswith("SIZEX["), record)
        self.output("replay", "run.db", "--format", "sgf", "-o", "game.sgf")
        self.assertEqual((self.folder / "game.sgf").read_text(), record)

    def test_replay_says_what_it_cannot_find(self) -> None:
        self.assertIn('did you mean "flawless"', self.refusal("replay", "run.db", "--find", "flawlss win"))
        fruitless = playfarm("replay", self.database, "--find", "win, loss", "--games", 5, status=1)
        self.assertIn("none of 5 games", fruitless.stderr)
        self.assertIn("--format", self.refusal("replay", "run.db", "--format", "tubstap"))


class Studies(RunCase):
    def test_explain(self) -> None:
        study = self.result("explain", "run.db", "-j", 1)
        self.assertEqual([point["label"] for point in study["points"]], [*self.best["patch"], "the whole patch"])
        without_first = self.simulate(dict(list(self.patch.items())[1:]))
        self.assertAlmostEqual(study["points"][0]["contribution"]["value"],
                               self.best["fitness"]["value"] - without_first["fitness"]["value"])
        for bound, value in self.runs[0]["improvement"].items():
            self.assertAlmostEqual(study["points"][-1]["contribution"][bound], value)
        self.assertEqual(len(self.query("SELECT * FROM measurements WHERE role = 'undone'")), len(self.patch) + 1)
        self.assertEqual(self.result("show", "run.db"), self.runs[0])
        self.assertIn("no change to explain", self.refusal("explain", "run.db", "--individual", "original", "-j", 1))

    def test_sweep(self) -> None:
        words = ("sweep", "run.db", "Storm.cost=1..5:2", "scout.attack=3,1", "--games", 40, "--metric", "*.turns")
        study = self.result(*words, "-j", 1)
        self.assertEqual([axis["values"] for axis in study["axes"]], [[1, 3, 5], [3, 1]])
        alone = self.simulate({**self.patch, "Storm.cost": 5, "Scout.attack": 3}, "--games", 40)
        self.assertEqual(study["points"][4]["fitness"], alone["fitness"])
        self.assertEqual(study["points"][4]["metrics"],
                         {name: value for name, value in alone["metrics"].items() if name.endswith(".turns")})
        self.assertEqual(self.result(*words, "-j", 2), study)
        for text, message in {"Storm.cots": "did you mean", "Storm.cost=3..1": "lower end", "Storm.cost=1..3:0": "step",
                              "Storm.cost=1.5": "whole number", "Storm.cost=": "expected values"}.items():
            self.assertIn(message, self.refusal("sweep", "run.db", text, "-j", 1))

    def test_tied_parameters(self) -> None:
        self.write("tied.json", {"game": {"name": "synthetic", "parameters": 11, "noise": 0},
                                 "parameters": {"x1*": {"tie": True, "within": 1}},
                                 "terms": {"t": {"metrics": "*.score"}}})
        self.output("simulate", "tied.json", "--db", "run.db", "-j1", *(f"--param=x{i}=1" for i in (1, 2, 10)))
        self.assertEqual([point["label"] for point in self.result("explain", "run.db", "-j1")["points"]],
                         ["x1: 0 -> 1; x10: 0 -> 1", "x2: 0 -> 1", "the whole patch"])
        for swept in ("x1=-3..3", "x10=-3..3"):
            self.output("sweep", "run.db", swept, "-j1")
        rows = self.query("SELECT value FROM measured_parameters WHERE role = 'swept' AND parameter GLOB 'x1*'")
        self.assertEqual([row["value"] for row in rows], sorted([*range(-3, 4)] * 2) * 2)

    def test_reals_and_choices(self) -> None:
        self.output("simulate", CONFIGS / "kankeri.json", "--db", "run.db", "-j1", "--games", 1,
                    "--set", "game.training=2", "--set", "game.tests=1",
                    "--param", "learner.discount=0.123456789012", "--param", "learner.credit=every")
        study = self.result("sweep", "run.db", "learner.discount=0.1..0.35:0.1", "learner.credit", "-j1")
        self.assertEqual([(axis["base"], axis["values"][:3]) for axis in study["axes"]],
                         [(0.123456789012, [0.1, 0.2, 0.3]), ("every", ["once", "every"])])
        self.assertEqual(self.query('SELECT "learner.credit" AS c FROM wide'), [{"c": "once"}, {"c": "every"}])
        self.assertEqual(self.query("SELECT original, value FROM patch WHERE parameter = 'learner.credit'"),
                         [{"original": "once", "value": "every"}])


class Export(RunCase):
    def test_the_tuned_set_gives_the_same_figures(self) -> None:
        self.output("export", "run.db", "-o", "out")
        self.assertEqual(self.simulate({}, "--set", "game.cards=out/set.json")["metrics"], self.best["metrics"])
        old, new = (self.folder / "set.json").read_bytes(), (self.folder / "out" / "set.json").read_bytes()
        self.assertEqual((len(old), sum(a != b for a, b in zip(old, new))), (len(new), len(self.patch)))
        with (self.folder / "out" / "tables" / "patch.csv").open() as table:
            self.assertEqual({row["parameter"]: int(row["value"]) for row in csv.DictReader(table)}, self.patch)

    def test_nothing_is_overwritten_unasked(self) -> None:
        mine = self.write("out/tables/wide.csv", "mine")
        self.assertIn("--force", self.refusal("export", "run.db", "-o", "out"))
        self.assertIn("--force", self.refusal("report", "run.db", "-o", mine))
        self.assertIn("--force", self.refusal("replay", "run.db", "-o", mine))
        self.assertIn("is a database", self.refusal("report", "run.db", "-o", "run.db", "--force"))
        self.assertEqual((mine.read_text(), sorted(self.folder.glob("out/**/*.*"))), ("mine", [mine]))
        self.output("export", "run.db", "-o", "out", "--force")
        self.assertEqual(len(mine.read_text().splitlines()), 1 + 100)

    def change(self, sql: str) -> None:
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript(sql)

    def test_reading_survives_other_rules(self) -> None:
        self.change("UPDATE raw_runs SET rules_version = 0")
        self.assertIn("rules", self.refusal("replay", "run.db"))
        self.assertIn("old/set.json", self.output("export", "run.db", "-o", "old"))
        self.change("UPDATE raw_configs SET config = replace(config, '\"cards\"', '\"gone\"')")
        self.assertIn("gone/tables/wide.csv", self.output("export", "run.db", "-o", "gone"))
        self.assertEqual(json.loads((self.folder / "gone" / "parameters.json").read_text()), self.best["parameters"])
        self.output("report", "run.db")
        page = (self.folder / "report.html").read_text()
        self.assertIn(self.best["patch"][0].replace(">", "&gt;"), page)
        self.assertIn("other rules", page)

    def test_reading_never_runs_a_stored_command(self) -> None:
        game = {"name": "external", "command": ["touch", str(self.folder / "ran")], "retries": 0,
                "parameters": {"x": {"original": 0, "range": [0, 1], "type": "real"}}, "numbers": {"y": {}}}
        self.write("external.json", {"game": game, "terms": {"t": {"metrics": "*.y"}}, "budget": 1000})
        playfarm("run", "external.json", "--db", "run.db", "-j1", folder=self.folder, status=None)  # it never replies
        (self.folder / "ran").unlink()
        self.assertEqual(self.result("show", "run.db")["game"], "external")
        self.output("report", "run.db")
        self.output("export", "run.db", "-o", "out")
        self.assertIn("does not run a command", self.refusal("replay", "run.db"))
        self.assertFalse((self.folder / "ran").exists())


class DuringARun(JobCase):
    def test_everything_answers_and_a_full_pipe_blocks_nothing(self) -> None:
        self.write("slow.json", sleepy_config(0.001, generations=100000))
        job = self.start("run", "slow.json", "--db", "run.db", "-j", 1)
        database = self.folder / "run.db"
        wait_for(lambda: database.exists() and saved_games(database) > 640, "some generations")
        shown = self.result("show", "run.db")
        self.assertEqual((shown["status"], shown["best"]), ("running", None))
        leader = ("run.db", "--individual", shown["so_far"]["individual"], "--games", 2, "-j", 1)
        self.assertEqual(self.result("simulate", *leader)["patch"], shown["so_far"]["patch"])
        self.output("sweep", *leader, "x0")
        self.output("export", "run.db", "-o", "out")
        self.output("report", "run.db")
        self.assertRegex((self.folder / "report.html").read_text(), "(?s)No verdict yet.*The search.*Sweeps")
        flood = "SELECT hex(zeroblob(9000)) FROM trials"
        with subprocess.Popen([PLAYFARM, "query", database, flood], stdout=subprocess.PIPE) as reader:
            assert reader.stdout
            os.read(reader.stdout.fileno(), 1)
            games = saved_games(database)
            wait_for(lambda: saved_games(database) > games, "a commit while the query's output waits", seconds=30)
            reader.kill()
        job.kill()


main()
