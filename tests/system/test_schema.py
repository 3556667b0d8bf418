"""The JSON Schema agrees with the program, as judged by the `jsonschema` command (Debian: python3-jsonschema)."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator, Sequence

from harness import CONFIGS, EXIT_SKIPPED, SOURCE, Case, Json, main


def faults_of(schema: Json) -> Iterator[tuple[list[str], Any]]:
    """Key paths, and values there that an object's schema forbids."""
    yield ["misspelt"], 1
    for key, rule in schema["properties"].items():
        if "type" in rule:
            yield [key], "text" if "array" in rule["type"] else []
        if "enum" in rule:
            yield [key], "no such choice"
        if "minimum" in rule:
            yield [key], rule["minimum"] - 1
        if "maximum" in rule:
            yield [key], 2 * rule["maximum"] + 1
        if rule.get("type") == ["object", "null"] and "properties" in rule:
            yield from (([key, *path], value) for path, value in faults_of(rule))


def with_value(config: Json, path: Sequence[str], value: Any) -> Json:
    key, *rest = path
    return {**config, key: with_value(config.get(key, {}), rest, value) if rest else value}


class Schema(Case):
    def setUp(self) -> None:
        super().setUp()
        self.schema = json.loads(self.write("schema.json", self.output("schema")).read_text())

    def validate(self, configs: Sequence[Path]) -> tuple[set[Path], str]:
        """Those that pass, and the complaints about the others."""
        command = ["jsonschema", "--output", "pretty", *(f"--instance={path}" for path in configs), "schema.json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        judged = set(re.findall(r"\]===\((.*)\)===", done.stdout + done.stderr))
        self.assertEqual(judged, set(map(str, configs)), done.stderr)
        return set(map(Path, re.findall(r"\[SUCCESS\]===\((.*)\)===", done.stdout))), done.stderr

    def variants(self, key: str, selector: str) -> Iterator[tuple[str, Json]]:
        for case in self.schema["allOf"][0]["properties"][key]["allOf"]:
            yield case["if"]["properties"][selector]["const"], case["then"]

    def test_it_takes_every_shipped_config(self) -> None:
        self.output("init", "cards", "made")
        configs = [*CONFIGS.glob("*.json"), *SOURCE.glob("examples/*/experiment.json"),
                   self.folder / "made/experiment.json"]
        passed, complaints = self.validate(configs)
        self.assertEqual(passed, set(configs), complaints[:3000])

    def test_the_program_refuses_what_it_forbids(self) -> None:
        cases = []
        for game, schema in self.variants("game", "name"):
            self.output("init", game, game)
            config = json.loads((self.folder / game / "experiment.json").read_text())
            cases += [(game, config, ["game", *path], value) for path, value in faults_of(schema)]
        plain = {"game": {"name": "synthetic"}, "terms": {"score": {"metrics": "*.score"}}}
        cases += [(".", plain, path, value) for path, value in faults_of(self.schema)]
        cases += [(".", plain, ["terms", "score", *path], value)
                  for path, value in faults_of(self.schema["properties"]["terms"]["additionalProperties"])]
        for method, schema in self.variants("search", "method"):
            config = {**plain, "search": {"method": method}}
            cases += [(".", config, ["search", *path], value) for path, value in faults_of(schema)]
        self.assertGreater(len(cases), 200)
        files = []
        for number, (folder, config, path, value) in enumerate(cases):
            files.append(self.write(f"{folder}/{number}.json", with_value(config, path, value)))
            with self.subTest(folder=folder, path=path, value=value):
                self.assertIn(".".join(path), self.refusal("check", files[-1]))
        self.assertEqual(self.validate(files)[0], set())


if __name__ == "__main__":
    if not shutil.which("jsonschema"):
        sys.exit(EXIT_SKIPPED)
    main()
