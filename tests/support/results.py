"""What the tests of results share."""

import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import ClassVar

from harness import CONFIGS, SOURCE, Case, Json, playfarm

HOSTILE = {"Storm": "<script>", "Scout": "=1+1", "Punch": "O'Brien; --", "Paladin": "嵐", "BLK": "\"><b>&amp;%s"}


def cookbook() -> list[str]:
    return re.findall(r"```sql\n(.*?)```", (SOURCE / "docs" / "cookbook.md").read_text(), re.DOTALL)


def quick_cards(folder: Path, names: dict[str, str]) -> Path:
    """The 16-card game with some cards and decks renamed, and a player fast enough for tests."""
    cards = (CONFIGS / "cards" / "thesis.json").read_text()
    for old, new in names.items():
        cards = cards.replace(json.dumps(old), json.dumps(new, ensure_ascii=False))
    config = json.loads((CONFIGS / "cards.json").read_text())
    config["game"].update(cards="set.json", player="random")
    config["terms"] = {"eval1": config["terms"]["eval1"], "eval2": {**config["terms"]["eval2"], "scale": -1}}
    config.update(budget=9000, measure={"games": 600}, search={"method": "ga", "population": 10, "games": 30})
    (folder / "set.json").write_text(cards, encoding="utf-8")
    (folder / "cards.json").write_text(json.dumps(config))
    return folder / "cards.json"


class RunCase(Case):
    """Each test starts with its own copy of a finished run of the card game, in run.db, and of its files."""

    names: ClassVar[dict[str, str]] = {}
    options: ClassVar[tuple[str, ...]] = ()
    made: ClassVar[Path]
    runs: ClassVar[list[Json]]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="playfarm-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.made = Path(scratch.name)
        done = playfarm("run", quick_cards(cls.made, cls.names), "--db", "run.db", "-j", 1, "--json", *cls.options,
                        folder=cls.made)
        cls.runs = [json.loads(line) for line in done.stdout.splitlines()]

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(self.made, self.folder, dirs_exist_ok=True)
        self.database = self.folder / "run.db"
        self.best: Json = self.runs[0]["best"]
        self.original: Json = self.runs[0]["original"]
        self.patch: Json = {name: value for name, value in self.best["parameters"].items()
                            if value != self.original["parameters"][name]}
        self.assertGreater(len(self.patch), 1)

    def query(self, sql: str, *options: object) -> list[Json]:
        answer: list[Json] = json.loads(self.output("query", "run.db", sql, "--json", *options))
        return answer

    def simulate(self, parameters: Json, *options: object) -> Json:
        assignments = [word for name, value in parameters.items() for word in ("--param", f"{name}={value}")]
        return self.result("simulate", "cards.json", "-j", 1, *assignments, *options)
