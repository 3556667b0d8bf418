"""Same seed, same answer, however the games are spread."""

import json

import harness
from harness import CONFIGS, mpirun, without_timing
from jobs import whole_log

SMALL_THESIS = (CONFIGS / "cards-thesis.json", "--set", "search.games=10", "--budget", 2400,
                "--set", "measure.games=50")


class SameAnswer(harness.Case):
    def test_any_number_of_workers(self) -> None:
        expected = without_timing(self.result("run", *SMALL_THESIS, "-j", 1, "--db", "one.db"))
        self.assertEqual((expected["status"], expected["generations"], expected["games"]), ("finished", 4, 2400))
        ways: list[tuple[list[str], list[str]]] = [([], ["-j", "2"]), (mpirun(1), []), (mpirun(3), []), (mpirun(9), [])]
        for index, (launcher, options) in enumerate(ways):
            with self.subTest(launcher=launcher, options=options):
                result = self.result("run", *SMALL_THESIS, *options, "--db", f"{index}.db", launcher=launcher)
                self.assertEqual(without_timing(result), expected)
                self.assertEqual(whole_log(self.folder / f"{index}.db"), whole_log(self.folder / "one.db"))

    def test_another_seed_gives_another_answer(self) -> None:
        command = ("simulate", CONFIGS / "cards.json", "--games", 200, "-j", 1, "--seed")
        # These two differ only in a bit that a double would lose.
        first, second = (self.result(*command, 2 ** 53 + bit)["scenarios"] for bit in (0, 1))
        self.assertNotEqual(first, second)

    def test_two_games_in_one_launch(self) -> None:
        configs = [CONFIGS / "cards.json", CONFIGS / "tbs.json"]
        search = json.dumps({"method": "ga", "population": 2, "games": 2, "generations": 2})
        small = ["--set", "measure.games=2", "--set", f"search={search}", "--json"]
        together = [json.loads(line) for line in self.output("run", *configs, *small, "-j", 2).splitlines()]
        self.assertEqual([(run["run"], run["game"]) for run in together], [(1, "cards"), (2, "tbs")])
        for config, run in zip(configs, together):
            alone = json.loads(self.output("run", config, *small, "-j", 1, "--db", f"{config.stem}.db"))
            self.assertEqual(without_timing(alone), without_timing({**run, "run": 1}))


harness.main()
