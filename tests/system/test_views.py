"""The views, the cookbook and `query`, against what the commands print and against each other."""

import csv
import io
import json
import re
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing

from harness import SOURCE, Json, main
from jobs import rows
from results import RunCase, cookbook


class Cookbook(RunCase):
    options = ("--repeat", "2", "--set", "search={}")

    def answer(self, number: int) -> list[Json]:
        """A question's rows, which must be the same from playfarm and from the stock shell."""
        sql = cookbook()[number - 1]
        ours = self.query(sql)
        shell = subprocess.run(["sqlite3", "-readonly", "-json", self.database, sql], capture_output=True, check=True)
        self.assertTrue(ours)
        self.assertEqual(ours, json.loads(shell.stdout))
        return ours

    def test_there_are_ten(self) -> None:
        self.assertEqual(len(cookbook()), 10)

    def test_1_the_patch(self) -> None:
        answer = self.answer(1)
        self.assertEqual({row["parameter"]: row["value"] for row in answer}, self.patch)
        self.assertEqual(answer[0]["improvement_low"], self.runs[0]["improvement"]["low"])

    def test_2_broken_matchups(self) -> None:
        rates = {each["name"]: self.original["metrics"][each["name"] + ".win_rate"]
                 for each in self.original["scenarios"]}
        self.assertCountEqual([row["scenario"] for row in self.answer(2)],
                              [name for name, rate in rates.items() if rate["low"] > 0.55 or rate["high"] < 0.45])

    def test_3_what_moved(self) -> None:
        pairs = {name: (old, self.best["metrics"][name]) for name, old in self.original["metrics"].items()}
        self.assertCountEqual([row["metric"] for row in self.answer(3)],
                              [name for name, (old, new) in pairs.items() if None not in (old["low"], new["low"])
                               and (old["low"] > new["high"] or new["low"] > old["high"])])

    def test_4_gains_add_up(self) -> None:
        self.assertAlmostEqual(sum(row["gain"] for row in self.answer(4)), self.runs[0]["improvement"]["value"], 4)

    def test_5_alternatives(self) -> None:
        self.assertEqual({row["individual"]: row["patch"].count("=") for row in self.answer(5)},
                         {other["individual"]: len(other["patch"]) for other in self.runs[0]["others"]})

    def test_6_fifths(self) -> None:
        answer = self.answer(6)
        self.assertEqual([row["fifth"] for row in answer], [1, 2, 3, 4, 5])
        self.assertEqual(answer[-1]["games_so_far"], self.runs[0]["games"])

    def test_7_late_changes(self) -> None:
        trials = self.query(f"SELECT * FROM wide WHERE generation > {self.runs[0]['generations'] - 5}", "--run", 1)
        late = {trial["individual"]: trial for trial in trials}.values()
        for row in self.answer(7):
            self.assertAlmostEqual(row["share"], sum(one[row["parameter"]] == row["value"] for one in late) / len(late))

    def test_8_a_rate_by_a_parameter(self) -> None:
        for row in self.answer(8):
            counted = self.query(
                "SELECT sum(c.value) AS n FROM counters c JOIN parameters p USING (run, individual)"
                " JOIN trials USING (run, generation, trial)"
                " WHERE scenario = 'ATK-BLK' AND counter IN ('games', 'wins')"
                f" AND fitness NOT NULL AND parameter = 'Storm.cost' AND p.value = {row['Storm.cost']}"
                " GROUP BY counter ORDER BY counter", "--run", 1)
            self.assertAlmostEqual(row["win_rate"], counted[1]["n"] / counted[0]["n"], 5)

    def test_9_lineage(self) -> None:
        line = self.answer(9)
        self.assertEqual(line[-1]["individual"], self.best["individual"])
        self.assertEqual([row["parent1"] for row in line], [None] + [row["individual"] for row in line[:-1]])

    def test_10_agreement(self) -> None:
        self.assertEqual({f"{row['parameter']}: {row['original']} -> {row['value']}": row["runs"]
                          for row in self.answer(10)},
                         Counter(line for run in self.runs for line in run["best"]["patch"]))

    def test_repeats_share_a_wide_view(self) -> None:
        self.assertEqual(self.query("SELECT DISTINCT wide_view FROM runs"), [{"wide_view": "wide_1"}])
        self.assertEqual(self.query("SELECT DISTINCT run FROM wide"), [{"run": 2}])
        self.assertEqual(self.query("SELECT DISTINCT run FROM wide", "--run", 1), [{"run": 1}])


class Views(RunCase):
    def test_the_manual_lists_every_view_and_column(self) -> None:
        manual = (SOURCE / "docs" / "database.md").read_text()
        views = [row["view"] for row in json.loads(self.output("query", "run.db", "--json"))]
        self.assertGreater(len(views), 20)
        for view in set(views) - {"best", "front", "wide"}:
            line = re.findall(rf"^\| `{view}` \|.*?\|(.*)", manual, re.MULTILINE)[0]
            columns = [row[1] for row in rows(self.database, f"PRAGMA table_info({view})")]
            self.assertEqual(["run", *re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", line))], columns, view)

    def test_long_and_wide_views_agree(self) -> None:
        for trial in self.query("SELECT * FROM wide WHERE trial IN (1, 57)"):
            long = self.query(
                f"SELECT metric AS name, value FROM metrics WHERE trial = {trial['trial']}"
                f" UNION SELECT term, value FROM terms WHERE trial = {trial['trial']}"
                f" UNION SELECT parameter, value FROM parameters WHERE individual = {trial['individual']}")
            self.assertEqual({row["name"]: row["value"] for row in long}, dict(list(trial.items())[6:]))

    def test_individuals_add_up_their_trials(self) -> None:
        self.assertEqual(
            self.query("SELECT individual, generation, trials, games, round(fitness, 6) AS f FROM individuals"),
            self.query("SELECT individual, min(generation) AS generation, count(*) AS trials, sum(games) AS games,"
                       " round(sum(fitness * games) / sum(games), 6) AS f FROM trials GROUP BY individual"))
        self.assertEqual(self.query("SELECT count(*) AS n FROM lineage"),
                         self.query("SELECT count(parent1) + count(parent2) AS n FROM individuals"))

    def test_a_game_with_more_parameters_than_columns(self) -> None:
        self.write("many.json", {"game": {"name": "synthetic", "parameters": 2100},
                                 "parameters": {"x1???": {"lock": True}}, "terms": {"t": {"metrics": "*.score"}}})
        self.output("simulate", "many.json", "--db", "run.db", "-j", 1, "--games", 2)
        self.assertLessEqual({"x2099", "s0.score", "t"}, set(self.query("SELECT * FROM wide")[0]))

    def test_formats(self) -> None:
        sql = "SELECT 1 AS a, -0.1 AS a, NULL AS c, 'x,\"y\"' || char(10) AS d, x'00ff' AS e, 9007199254740993 AS f"
        self.assertEqual(self.query(sql),
                         [{"a": 1, "a:1": -0.1, "c": None, "d": 'x,"y"\n', "e": "00FF", "f": 2**53 + 1}])
        self.assertEqual(list(csv.reader(io.StringIO(self.output("query", "run.db", sql, "--csv"))))[1],
                         ["1", "-0.1", "", 'x,"y"\n', "00FF", str(2**53 + 1)])
        self.assertEqual(self.output("query", "run.db", "SELECT 'a' AS text, 10 AS n UNION SELECT '嵐', 2"),
                         "text   n\na     10\n嵐     2\n")
        self.assertEqual(self.query("SELECT 1 WHERE 0"), [])

    def test_query_only_reads(self) -> None:
        before = self.database.read_bytes()
        for sql in ("DELETE FROM raw_trials", "DROP VIEW runs", "PRAGMA user_version = 7", "PRAGMA query_only = OFF",
                    "PRAGMA journal_mode = WAL", "ATTACH 'new.db' AS new", "VACUUM INTO 'new.db'", "VACUUM", "BEGIN",
                    "", "WITH one AS (SELECT 1) DELETE FROM raw_runs", "CREATE TEMP TABLE t(a)"):
            self.assertIn("only reads", self.refusal("query", "run.db", sql), sql)
        self.assertIn("one statement", self.refusal("query", "run.db", "SELECT 1; DELETE FROM raw_runs"))
        self.assertIn("no such column: Storm.cots", self.refusal("query", "run.db", 'SELECT "Storm.cots" FROM wide'))
        self.assertEqual(self.database.read_bytes(), before)
        self.assertFalse((self.folder / "new.db").exists())

    def spoiled(self) -> dict[str, tuple[bytes, str]]:
        """Files that must be refused, each with what the message must say."""
        sound = self.database.read_bytes()
        size, page = rows(self.database, "SELECT page_size, rootpage FROM pragma_page_size, sqlite_master"
                                         " WHERE name = 'raw_trials'")[0]
        with closing(sqlite3.connect(self.folder / "other.db")) as other:
            other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE runs(run)")
        return {"text": (b"SQLite format 3\0 and then not", "not a playfarm database"),
                "foreign": ((self.folder / "other.db").read_bytes(), "not a playfarm database"),
                "newer": (sound[:60] + b"\0\0\1\0" + sound[64:], "newer playfarm"),
                "cut": (sound[:len(sound) // 2], "damaged"),
                "overwritten": (sound[:size * (page - 1)] + b"\x55" * size + sound[size * page:], "damaged")}

    def test_damage_inside_a_sound_page(self) -> None:
        self.database.write_bytes(self.database.read_bytes().replace(b'{"verdict":', b'{"verdict"\xff'))
        self.assertIn("damaged", self.refusal("show", "run.db"))
        self.assertIn("damaged", self.refusal("report", "run.db"))

    def test_bad_databases_are_refused_untouched(self) -> None:
        commands = [("show", "bad.db"), ("query", "bad.db", "SELECT 1"), ("report", "bad.db", "-o", "out"),
                    ("export", "bad.db", "-o", "out"), ("replay", "bad.db"), ("explain", "bad.db", "-j1"),
                    ("sweep", "bad.db", "Storm.cost", "-j1"), ("simulate", "cards.json", "--db", "bad.db", "-j1")]
        for kind, (content, message) in self.spoiled().items():
            (self.folder / "bad.db").write_bytes(content)
            files = sorted(self.folder.iterdir())
            for command in commands:
                self.assertIn(message, self.refusal(*command), (kind, command))
            self.assertEqual(((self.folder / "bad.db").read_bytes(), sorted(self.folder.iterdir())), (content, files))


main()
