"""The report in a real browser, and hostile names in every output."""

import csv
import io
import json
import re
import unittest
from typing import ClassVar

from browser import CHROMIUM, Browser
from harness import CONFIGS, main
from results import HOSTILE, RunCase

CARDS = [name for old, name in HOSTILE.items() if old != "BLK"]
CHANGES = {f"{card}.cost": 4 for card in CARDS if card != "嵐"} | {"嵐.cost": 1}


def brightness(colour: str) -> int:
    return sum(map(int, re.findall(r"\d+", colour)[:3])) // 3


class HostileNames(RunCase):
    names = HOSTILE

    def setUp(self) -> None:
        super().setUp()
        self.simulate(CHANGES, "--db", "run.db", "--games", 40, "--keep-games", "--set", "name=</title><script>")

    def assert_has_names(self, text: str) -> None:
        for name in CARDS:
            self.assertIn(name, text)


class Texts(HostileNames):
    def test_in_a_terminal(self) -> None:
        self.assert_has_names(self.output("show", "run.db"))
        self.assert_has_names(self.output("explain", "run.db", "-j1", "--games", 4))
        self.assert_has_names(self.output("query", "run.db", "SELECT * FROM patch"))
        self.assert_has_names(self.output("sweep", "run.db", "=1+1.cost", "<script>.cost=1,2", "-j1", "--games", 4)
                              + self.output("sweep", "run.db", "O'Brien; --.cost", "嵐.cost", "-j1", "--games", 4))
        self.assert_has_names(self.output("replay", "run.db", "--scenario", f"ATK-{HOSTILE['BLK']}", "--find",
                                          f"ATK.=1+1.drawn, ATK.O'Brien; --.drawn, {HOSTILE['BLK']}.嵐.drawn,"
                                          f" {HOSTILE['BLK']}.<script>.drawn >= 1"))

    def test_in_sql_and_json(self) -> None:
        self.assertLessEqual(CHANGES.items(), self.result("show", "run.db")["best"]["parameters"].items())
        self.assertLessEqual(CHANGES.items(), self.query("SELECT * FROM wide WHERE individual = 2")[0].items())
        self.assertIn(f"{HOSTILE['BLK']}.嵐.play_rate", self.query("SELECT * FROM wide_games LIMIT 1")[0])

    def test_in_csv(self) -> None:
        sql = "SELECT parameter FROM patch WHERE run = 2"
        plain = self.output("query", "run.db", sql, "--format", "plain-csv")
        self.assertCountEqual([row[0] for row in csv.reader(io.StringIO(plain))], ["parameter", *CHANGES])
        self.output("export", "run.db", "-o", "out")
        tuned = json.loads((self.folder / "out" / "set.json").read_bytes())
        self.assertLessEqual(set(CARDS), {card["name"] for card in tuned["cards"]})
        cells = {cell for table in self.folder.glob("out/tables/*.csv")
                 for row in csv.reader(io.StringIO(table.read_text(encoding="utf-8-sig"))) for cell in row}
        self.assertLessEqual({"'=1+1.cost", "<script>.cost", "O'Brien; --.cost", "嵐.cost"}, cells)
        self.assertEqual([cell for cell in cells if cell.startswith("=")], [])
        again = self.simulate({}, "--candidates", "out/tables/wide.csv", "--games", 1)["candidates"]
        self.assertLessEqual(CHANGES.items(), again[1]["parameters"].items())


@unittest.skipUnless(CHROMIUM, "Chromium is not on PATH")
class InABrowser(HostileNames):
    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open_report(self, *options: object) -> list[str]:
        """Checks what holds for every report, and returns its sections."""
        self.output("report", "run.db", "-o", "page.html", *options)
        self.assertEqual(self.browser.open(self.folder / "page.html"), [])
        self.assertNotRegex((self.folder / "page.html").read_text(), r"\b(nan|inf)\b")
        self.assertEqual(self.browser.evaluate("document.scripts.length"), 0)
        self.browser.emulate(360, "light")
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)
        sections: list[str] = self.browser.evaluate("[...document.querySelectorAll('section[id]')].map(s => s.id)")
        return sections

    def test_the_browser_notices_a_request(self) -> None:
        self.assertNotEqual(self.browser.open(self.write("needy.html", "<img src='missing.png'>")), [])

    def test_a_search(self) -> None:
        self.output("explain", "run.db", "--run", 1, "-j1", "--games", 20)
        self.output("sweep", "run.db", "--run", 1, "<script>.cost", "-j1", "--games", 20)
        self.output("sweep", "run.db", "--run", 1, "=1+1.cost", "嵐.cost", "-j1", "--games", 1)
        self.assertEqual(self.open_report("--run", 1),
                         ["verdict", "evidence", "search", "game", "explain", "sweeps", "workers", "record"])
        self.assertEqual(self.browser.evaluate("[...document.querySelectorAll('#verdict li')].map(e => e.textContent)"),
                         self.best["patch"])
        lines = self.browser.evaluate("[...document.querySelectorAll('#search polyline')].map(e => e.points.length)")
        self.assertEqual(lines, [self.runs[0]["generations"]] * 6)
        self.assertIn("<script>.cost", self.browser.evaluate("document.querySelector('#sweeps svg').textContent"))
        for scheme, sign in (("light", 1), ("dark", -1)):
            self.browser.emulate(1200, scheme)
            page, ink = (brightness(self.browser.evaluate(f"getComputedStyle(document.body).{name}"))
                         for name in ("backgroundColor", "color"))
            self.assertGreater(sign * (page - ink), 150)

    def test_names_stay_text(self) -> None:
        self.open_report()
        self.assert_has_names(self.browser.evaluate("document.querySelector('#verdict').innerText"))
        self.assertIn(HOSTILE["BLK"], self.browser.evaluate("document.querySelector('.heat').innerText"))
        self.assertEqual(self.browser.evaluate("document.title"), "</title><script>: playfarm report")

    def test_a_front_and_an_archive(self) -> None:
        features = {"=1+1.cost": {"low": 0, "high": 2, "bins": 2}, "eval2": {"low": -12, "high": 0, "bins": 3}}
        searches = {"front": {"method": "nsga2"}, "archive": {"method": "map-elites", "features": features}}
        for role, search in searches.items():
            self.output("run", "cards.json", "--db", "run.db", "-j1", "--set", f"search={json.dumps(search)}",
                        "--set", "measure.games=40")
            self.assertIn(role, self.open_report())
            drawn = "#front .c0 circle" if role == "front" else "#archive .heat td[style]"
            self.assertEqual(self.browser.evaluate(f"document.querySelectorAll('{drawn}').length"),
                             len(self.query(f"SELECT * FROM measurements WHERE role = '{role}'")))

    def test_every_game_has_its_figures(self) -> None:
        quick = {"algo": ("--scenario", "paper"), "kankeri": ("--set", "game.training=5"),
                 "shanghai": ("--scenario", "weak-poor"), "tbs": ("--scenario", "novices")}
        for game, options in quick.items():
            self.output("simulate", CONFIGS / f"{game}.json", "--db", "run.db", "-j1", "--games", 1, *options)
            self.assertIn("game", self.open_report())
            self.assertGreater(self.browser.evaluate("document.querySelector('.picture svg').clientHeight"), 20)


main()
