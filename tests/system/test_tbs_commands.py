"""The turn-based strategy game from the command line: generating maps, and playing and tuning them."""

from xml.etree import ElementTree

import harness
from harness import CONFIGS

MATCH = ("simulate", CONFIGS / "tbs-match.json", "-j", 1, "--set", "game.red=sample")
SHIPPED = {
    "ridge": "--preset land-rich-filled --seed 3",
    "straits": "--preset balanced --seed 2 --mirror point",
    "islet": "--preset sea-rich --seed 4 --army FAPURI --turn-limit 20",
    "skirmish": "--width 8 --height 8 --seed 5 --army PPUII --mirror point --turn-limit 19",
    "continent": "--width 40 --height 40 --rivers 3 --mirror left-right --army FAAPPPPUURRIIIII --turn-limit 60",
}


class Generate(harness.Case):
    def test_the_shipped_maps_are_what_the_generator_makes(self) -> None:
        for name, options in SHIPPED.items():
            self.output("tbs", "generate", *options.split(), "-o", "made.tbsmap", "--svg", "made.svg", "--force")
            shipped = CONFIGS / "maps" / f"{name}.tbsmap"
            self.assertEqual((self.folder / "made.tbsmap").read_bytes(), shipped.read_bytes())
            self.assertTrue(ElementTree.parse(self.folder / "made.svg").getroot().tag.endswith("svg"))

    def test_steps_can_be_sized_and_switched_off(self) -> None:
        text = self.output("tbs", "generate", "--army", "none", "--sea", 50, "--mountains", 7, "--rivers", 0,
                           "--forest", 0, "--road", 0)
        board = "".join(text.splitlines()[1:11])
        self.assertEqual([board.count(symbol) for symbol in "~^.*=@"], [50, 7, 93, 0, 0, 0])

    def test_bad_options_write_nothing(self) -> None:
        kept = self.write("kept.svg", "mine")
        for options, mention in [("--preset ballanced", "balanced"), ("--width 65", "from 1 to 64"),
                                 ("--army PX", "FAPURI"), ("--width 2 --height 2", "from 1 to 2 a side"),
                                 ("--sea 10 --land 10", "add up"), ("--svg kept.svg", "--force")]:
            self.assertIn(mention, self.refusal("tbs", "generate", *options.split(), "-o", "new.tbsmap"))
        self.assertEqual(list(self.folder.iterdir()), [kept])
        self.assertEqual(kept.read_text(), "mine")


class Play(harness.Case):
    def test_a_bad_player_or_map_is_refused(self) -> None:
        self.assertIn('"m3lee"', self.refusal(*MATCH, "--set", "game.blue=m3le"))
        self.assertIn("simulations", self.refusal(*MATCH, "--set", "game.blue=mcts:0"))
        self.write("bad.tbsmap", (CONFIGS / "maps" / "skirmish.tbsmap").read_text().replace("cannon", "canon", 1))
        self.assertIn("bad.tbsmap:8: unknown unit type", self.refusal(*MATCH, "--set", "game.map=bad.tbsmap"))

    def test_a_map_of_draws_is_fair_to_the_paper_but_not_to_us(self) -> None:
        self.output("tbs", "generate", "--army", "P", "--turn-limit", 1, "-o", "draws.tbsmap")
        options = ("--games", 4, "-j", 1, "--set", "game.map=draws.tbsmap")
        paper = self.result("simulate", CONFIGS / "tbs-paper.json", *options)
        self.assertEqual(paper["terms"]["imbalance"]["value"], 0)
        # It loses the 200 that fairness takes from a map on which one side always wins.
        self.assertLessEqual(self.result("simulate", CONFIGS / "tbs.json", *options)["fitness"]["value"], -200)

    def test_tuning_mends_a_lopsided_map(self) -> None:
        text = (CONFIGS / "maps" / "skirmish.tbsmap").read_text().replace("panzer,1,10", "panzer,1,5")
        self.write("lopsided.tbsmap", text.replace("HPTHRESHOLD[10]", "HPTHRESHOLD[0]"))
        run = self.result("run", CONFIGS / "tbs.json", "-j", 1, "--budget", 6000, "--set", "game.map=lopsided.tbsmap",
                          "--set", "game.matches.experts.red=mcts:1", "--set", "game.matches.experts.blue=mcts:1",
                          "--set", "game.matches.casuals.red=flat-mc:6", "--set", "game.matches.casuals.blue=flat-mc:6",
                          "--set", "game.matches.skill.red=mcts:1", "--set", "measure.games=200",
                          "--set", 'game.tune=["hp"]', "--set", "search.alternatives=0")
        self.assertGreater(run["original"]["metrics"]["experts.red_edge"]["value"], 0.6)
        self.assertLess(abs(run["best"]["metrics"]["experts.red_edge"]["value"]), 0.4)

    def test_an_exported_map_plays_as_the_individual_did(self) -> None:
        changes = ("--param", "red0.hp=4", "--param", "blue7.type=antiair", "--param", "red1.y=4")
        options = ("--games", 50, "--set", "game.blue=mcts:2", "--set", "game.disturb=both")
        changed = self.result(*MATCH, *options, *changes, "--db", "map.db")
        self.output("export", "map.db", "-o", "out")
        exported = self.result(*MATCH, *options, "--set", "game.map=out/ridge.tbsmap")
        self.assertEqual(exported["metrics"], changed["metrics"])
        self.assertNotEqual(self.result(*MATCH, *options)["metrics"], changed["metrics"])


harness.main()
