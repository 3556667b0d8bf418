"""The card game from the command line: its configs, spreadsheets as people save them, and the chain of runs."""

import csv
import io
from typing import Callable

from harness import CONFIGS, Case, Json, main, without_timing

Rows = list[list[str]]
FENLAND = CONFIGS / "cards-fenland.json"
QUICK = ("-j", 1, "--set", "game.player=random")


def sheet_text(rows: Rows, separator: str = ",", line_end: str = "\n") -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=line_end).writerows(rows)
    return out.getvalue()


def changed(rows: Rows, change: Callable[[str], str]) -> Rows:
    return [[change(cell) for cell in row] for row in rows]


class Cards(Case):
    def test_every_config_can_be_simulated(self) -> None:
        for config in sorted(CONFIGS.glob("cards*.json")):
            with self.subTest(config.name):
                result = self.result("simulate", config, "-j", 1, "--games", 4)
                for scenario in result["scenarios"]:
                    self.assertEqual(scenario["wins"] + scenario["losses"] + scenario["draws"], 4)

    def test_the_terms_are_those_of_the_thesis(self) -> None:
        result = self.result("simulate", CONFIGS / "cards.json", "-j", 1, "--games", 500,
                             "--param", "Storm.cost=4", "--param", "Magician.health=5")

        def values(suffix: str) -> list[float]:
            return [metric["value"] for name, metric in result["metrics"].items() if name.endswith(suffix)]

        expected = [
            sum(100 - 400 * (rate - 0.5) ** 2 for rate in values(".win_rate")),
            -15,
            -50 * sum(values(".flawless_rate")) / 3,
            -50 * sum(values(".long_rate")) / 3,
            -50 * sum(values(".short_rate")) / 3,
            -10 * sum(rate <= 0.2 for rate in values(".play_rate")),
            -10 * sum(gap > 3 for gap in values(".gap")),
        ]
        self.assertEqual([scenario["name"] for scenario in result["scenarios"]], ["ATK-BLK", "BLK-SPL", "SPL-ATK"])
        for number, value in enumerate(expected, 1):
            self.assertAlmostEqual(result["terms"][f"eval{number}"]["value"], value, places=4)

    def test_balance_depends_on_the_player(self) -> None:
        result = self.result("simulate", CONFIGS / "cards.json", "-j", 1, "--games", 2000,
                             "--set", 'game.player=["value", "random"]')
        self.assertAlmostEqual(result["metrics"]["value:ATK-BLK.win_rate"]["value"], 0.76, delta=0.04)
        self.assertAlmostEqual(result["metrics"]["random:ATK-BLK.win_rate"]["value"], 0.20, delta=0.04)

    def test_check_proposes_thresholds_for_a_longer_game(self) -> None:
        advice = self.output("check", FENLAND, *QUICK)
        self.assertRegex(advice, r'"thresholds": \{"short_turns": [12]\d, "long_turns": [23]\d,')
        self.assertIn('"notes" is kept', advice)

    def simulate_sheet(self, text: str) -> Json:
        (self.folder / "my cards.csv").write_bytes(text.encode())
        result = self.result("simulate", FENLAND, *QUICK, "--games", 10, "--set", "game.cards=my cards.csv",
                             "--set", "game.card_metrics=false")
        return {"scenarios": str(without_timing(result["scenarios"])).lower(),
                "parameters": str(result["parameters"]).lower()}

    def test_a_sheet_reads_the_same_however_it_is_saved(self) -> None:
        with open(CONFIGS / "cards" / "fenland.csv", encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))
        blank = [""] * len(rows[0])
        variants = {
            "semicolons and decimal commas": sheet_text(changed(rows, lambda c: c + ",0" * c.isdigit()), ";"),
            "tabs": sheet_text(rows, "\t"),
            "Excel": "\ufeffsep=,\r\n" + sheet_text(rows, line_end="\r\n"),
            "capitals": sheet_text(changed(rows, str.upper)),
            "padding": sheet_text(changed(rows, lambda c: f" {c}\u00a0")),
            "title, gaps and a sum": sheet_text([["Fenland, draft 3"], blank, *rows[:9], blank, ["Tokens"], *rows[9:],
                                                 ["Total", *blank[:9], "31"]]),
        }
        clean = self.simulate_sheet(sheet_text(rows))
        for name, text in variants.items():
            with self.subTest(name):
                self.assertEqual(self.simulate_sheet(text), clean)

    def test_the_chain_adds_a_deck_that_breaks_the_balance(self) -> None:
        chain = ("cards", "chain", FENLAND, *QUICK, "-o", "steps", "--rounds", 1, "--budget", 6000,
                 "--set", "measure.games=200", "--set", "game.card_metrics=false", "--set", 'game.tune=["cost"]',
                 "--build-set", 'search={"effort": 20, "generations": 8}')
        self.assertIn("builds challenger1", self.output(*chain))
        self.assertEqual(sorted(step.name for step in (self.folder / "steps").iterdir()),
                         ["01-balanced", "02-challenged", "03-balanced"])
        last = self.result("show", "playfarm.db")
        self.assertEqual(len(last["best"]["scenarios"]), 9 * 8 // 2)
        self.assertIn("is in use", self.refusal(*chain))

    def test_a_chain_that_cannot_build_is_refused_before_it_starts(self) -> None:
        message = self.refusal("cards", "chain", CONFIGS / "cards.json", "-j", 1, "-o", "steps")
        self.assertIn("limit on copies", message)
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    main()
