"""Bad input fails first, names its place, and writes nothing."""

import json
import sqlite3
from contextlib import closing

import harness
from harness import CONFIGS, mpirun, without_timing
from jobs import sleepy_config

CARDS = CONFIGS / "cards.json"


class BadInput(harness.Case):
    def assert_refused(self, mentions: list[str], *arguments: object) -> None:
        with self.subTest(arguments):
            message = self.refusal("run", *arguments, "-j", 1)
            for mention in mentions:
                self.assertIn(mention, message)
            self.assertEqual(list(self.folder.glob("*.db*")), [])

    def test_broken_text(self) -> None:
        for text, mentions in (
            ('{\n"seed": 1\n"game": {}}', ["bad.json:3", "syntax"]),
            ('{"seed": 1,\n "seed": 2}', ["bad.json:2", "duplicate"]),
            ('{"game": {"name": "cards"},\n\n"serach": {}}', ["bad.json:3", "serach", '"search"']),
            ('{"game": {"name": "card"}}', ["game.name", '"cards"']),
            ("[]", ["expected an object"]),
        ):
            self.assert_refused(mentions, self.write("bad.json", text))
        self.assert_refused(["nowhere.json"], "nowhere.json")
        self.assert_refused(["bad.json"], CARDS, "bad.json")

    def test_bad_settings(self) -> None:
        for setting, mentions in (
            ("budget=many", ["budget", "whole number", "many"]),
            ("seed=-1", ["seed"]),
            ("game.cards=nowhere.json", ["game.cards", "nowhere.json"]),
            ("search.method=annealing", ["search.method", "ga"]),
            ("parameters[Strom.cost].lock=true", ["Strom.cost", '"Storm.cost"']),
            ("parameters[Storm.cost].range=[4,2]", ["range", "empty"]),
            ("parameters[Storm.cost].range=[4,5]", ["original"]),
            ("parameters[Storm.cost].step=0.5", ["whole number"]),
            ("parameters.*.lock=true", ["no parameter is free"]),
            ("scenarios.*.held_out=true", ["held-out"]),
            ("terms.eval1.metrics=*.winrate", ["terms.eval1.metrics", '"*.win_rate"']),
            ("terms.eval1.threshold=1", ["terms.eval1.threshold", "only for"]),
            ('terms.new={"metrics":"*.win_rate","shape":"target"}', ["terms.new", '"target"']),
            ('terms.new={"metrics":"*.win_rate","shape":"band","low":2,"high":1}', ["empty"]),
            ("terms={}", ["nothing to seek"]),
            ("nonsense", ["PATH=VALUE"]),
            ("game.cards=caf\udce9.json", ["UTF-8"]),
        ):
            self.assert_refused(mentions, CARDS, "--set", setting)

    def test_bad_options(self) -> None:
        for option, value in (("--budget", "0"), ("--seed", "x"), ("--time-limit", "soon"), ("--frobnicate", "1")):
            self.assert_refused([option.strip("-")], CARDS, option, value)
        self.assertIn("Storm.cost", self.refusal("simulate", CARDS, "--param", "Storm.cots=1", "-j", 1))
        self.assertIn("whole number", self.refusal("simulate", CARDS, "--param", "Storm.cost=1.5", "-j", 1))
        self.assertIn("-j", self.refusal("simulate", CARDS, "-j", 0))
        self.assertIn('"simulate"', self.refusal("simulat"))

    def test_with_workers(self) -> None:
        bad = self.write("bad.json", '{"gam": {}}')
        self.assertIn("bad.json:1", self.refusal("run", bad, "-j", 2))
        self.assertEqual(self.refusal("run", bad, launcher=mpirun(3)).count("bad.json:1"), 1)
        self.assertEqual(list(self.folder.glob("*.db*")), [])

    def test_a_database_that_is_not_ours(self) -> None:
        with closing(sqlite3.connect(self.folder / "theirs.db")) as connection:
            connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE precious (x)")
        for path in (self.folder / "theirs.db", self.write("notes.txt", "not a database")):
            before = path.read_bytes()
            self.assertIn("not a playfarm database", self.refusal("run", CARDS, "--db", path, "-j", 1))
            self.assertEqual(path.read_bytes(), before)

    def test_a_config_as_windows_saves_it(self) -> None:
        text = json.dumps(sleepy_config(0), indent=2)
        clean = self.result("simulate", self.write("clean.json", text), "-j", 1)
        saved = "\ufeff" + text.replace("\n", "\r\n").replace('"game"', '"Game"').replace("*.score", "*.SCORE")
        saved = saved.replace("{", '{"comment": null, ', 1)
        other = self.result("simulate", self.write("a folder: 嵐/my config.json", saved), "-j", 2)
        self.assertEqual(without_timing(other), without_timing(clean))


harness.main()
