"""Fuzzes every reader with libFuzzer, under ASan and UBSan. It needs clang-22 and libclang-rt-22-dev.

    PYTHONPATH=tests/support python3 tests/fuzz/fuzz.py SECONDS [TARGET...]

Each target runs for that long, within 2 GB and 30 seconds an input. What it finds stays in build-fuzz/work/.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable

from harness import CONFIGS, REFERENCE, SOURCE, playfarm

BUILD = SOURCE / "build-fuzz"
WORK = BUILD / "work"
WORDS = ("0", "1", "-1", "0.5", "64", "255", "1000", "32767", "65536", "2147483647", "1e15", "1e308", "null", "true")


@dataclass
class Target:
    seeds: list[bytes]
    file: str = "input"
    commands: list[str] = field(default_factory=list)
    program: str = "fuzz_commands"


def read(*paths: Iterable[Path]) -> list[bytes]:
    return [path.read_bytes() for group in paths for path in sorted(group)]


def played(config: str, *settings: str) -> list[str]:
    """Plays a game, and then has the stored run told, drawn and exported."""
    options = "".join(f" --set '{setting}'" for setting in settings)
    return [f"simulate {config} --games 1 --db fuzz.db{options}", "replay fuzz.db", "report fuzz.db --force",
            "export fuzz.db -o exported --force"]


def made_by_playfarm() -> Path:
    made = WORK / "made"
    shutil.rmtree(made, ignore_errors=True)
    made.mkdir(parents=True)
    for command in (f"simulate {CONFIGS}/shanghai.json --games 1 -j 1 --db made.db", "export made.db -o . --only game",
                    "shanghai synthesise -o log.jsonl --games 2", "shanghai fit log.jsonl -o models --trees 2"):
        playfarm(*command.split(), folder=made)
    return made


def message(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}q", *numbers)


def searches() -> list[bytes]:
    """Configs for the synthetic game that use every optimiser and every key outside "game"."""
    config = {
        "name": "a", "seed": 1, "start": {"x1": 0.5}, "scenarios": {"s2": {"held_out": True}},
        "parameters": {"x0|x3": {"tie": True, "within": 2}, "x1": {"range": [-1, 2], "step": 0.5},
                       "x4": {"lock": True}},
        "terms": {"t": {"metrics": ["*.score"], "except": "s1.*", "shape": "target", "target": 1, "power": 2,
                        "scale": -1, "offset": 1, "combine": "max", "missing": 0},
                  "u": {"metrics": "*.win_rate", "pool": "spread", "shape": "band", "low": 0, "high": 0.1, "weight": 2},
                  "v": {"parameters": "*", "shape": "change", "factors": {"x0": 2}}},
        "constraints": {"c": {"metrics": "*.score", "shape": "above", "threshold": 0, "at_least": 0, "at_most": 1}}}
    small = {"population": 4, "effort": 1}
    methods = [{"method": "guided", **small, "generations": 3, "memory": 32, "alternatives": 1},
               {"method": "ga", "population": 4, "games": 2, "mutation": 0.5},
               {"method": "hill-climb", "games": 2, "passes": 2, "values": 3, "settled": 1},
               {"method": "nsga2", **small, "games": 2, "picks": 2, "objectives": ["t", "v"]},
               {"method": "map-elites", **small, "games": 2, "features": {"u": {"low": 0, "high": 1, "bins": 2}}},
               {"method": "surface", "generations": 3}]
    return [json.dumps({**config, "search": method}).encode() for method in methods]


def targets() -> dict[str, Target]:
    instant = json.dumps({"name": "synthetic", "kind": "mixed", "parameters": 5, "scenarios": 3})
    made = made_by_playfarm()
    weak = 'game.scenarios=["weak-good"]', "scenarios={}", "terms={}"
    quick_match = "game.red=sample", "game.blue=mcts:5"
    layouts = [b"0 0 0\n0 2 0\n0 4 0\n0 2 1\n", b'{"mah":"1.0","boards":[{"name":"a","map":[[0,[[0,[[0,3],8]]]]]}]}',
               b'<mahjongg><map name="a"><layer z="0"><block left="0" right="1" top="0" bottom="1"/></layer>'
               b'<row y="3" left="0" right="1"/><column x="4" top="0" bottom="1"/></map></mahjongg>']
    replies = [{"outcome": "win", "turns": 3, "close": True, "score": 0.5}, {"outcome": "draw", "turns": None}]
    configs = [path for path in CONFIGS.glob("*.json") if path.stem != "synthetic"]
    card = "cards/metastone/cards/fuzzed.json"
    return {
        "config": Target(searches(), "input.json",
                         [f"run input.json --db fuzz.db --budget 100 --set measure.games=4 --set 'game={instant}'",
                          "report fuzz.db --force", "rescore fuzz.db"]),
        "settings": Target(read(configs), "input.json", ["simulate input.json --games 1"]),
        "cards": Target(read(CONFIGS.glob("cards/*.json")), "input.json",
                        played("cards.json", "game.cards=input.json")),
        "sheet": Target(read(CONFIGS.glob("cards/*.csv")), "input.csv",
                        played("cards-fenland.json", "game.cards=input.csv", "game.player=random")),
        "metastone": Target(read(CONFIGS.glob("cards/metastone/cards/*"), REFERENCE.glob("cards/basic/cards/*/[ms]*")),
                            card, played("cards-metastone.json", "game.decks=decks")),
        "candidates": Target([b"name,Storm.cost,Scout.attack\na,4,\nb,2,2\n"], "input.csv",
                             ["simulate cards.json --games 1 --candidates input.csv"]),
        "map": Target(read(CONFIGS.glob("maps/[is]*.tbsmap")), "input.tbsmap",
                      played("tbs-match.json", "game.map=input.tbsmap", *quick_match)),
        "layout": Target(layouts + read(made.glob("*.layout"), REFERENCE.glob("shanghai/layouts/t*.lay")), "input",
                         played("shanghai.json", "game.layout=input", *weak)),
        "deal": Target(read(made.glob("deal*.json")), "input.json",
                       played("shanghai.json", "game.deal=input.json", *weak)),
        "memory": Target(read(made.glob("models/*")), "input.json",
                         ["shanghai synthesise -o log.jsonl --force --games 1 --memory input.json"]),
        "log": Target(read(made.glob("log.jsonl")), "input", ["shanghai logs input", "shanghai fit input --trees 2"]),
        "puzzle": Target(read(CONFIGS.glob("algo/*.txt")), "input", ["algo solve input"]),
        "level": Target(read(CONFIGS.glob("kankeri/*.map")), "input.map", played("kankeri.json", "game.map=input.map")),
        "wire": Target([message(2, 1, 0, 0, 1, 1 << 32, 0, 0), message(3, 1, 5, 1, *[1] * 16),
                        message(4, 1, 1, 1) + b"x\0"], program="fuzz_wire"),
        "replies": Target([json.dumps(reply).encode() for reply in (replies[0], {"id": 1, "games": replies})],
                          program="fuzz_replies"),
    }


def prepare(folder: Path, target: Target) -> None:
    shutil.copytree(CONFIGS, folder, dirs_exist_ok=True)
    shutil.copytree(CONFIGS / "cards" / "metastone" / "decks", folder / "decks", dirs_exist_ok=True)
    deck = json.loads((folder / "decks" / "quick.json").read_bytes())
    (folder / "decks" / "quick.json").write_text(json.dumps({**deck, "arbitrary": True, "cards": ["fuzzed"] * 20}))
    (folder / "corpus").mkdir(exist_ok=True)
    for index, seed in enumerate(target.seeds):
        (folder / "corpus" / f"seed-{index}").write_bytes(seed)
    words = {*WORDS, *re.findall(r"[A-Za-z_]{3,30}", b" ".join(target.seeds).decode(errors="replace"))}
    (folder / "words").write_text("".join(f'"{word}"\n' for word in sorted(words)))


def fuzz(name: str, target: Target, seconds: int) -> bool:
    folder = WORK / name
    prepare(folder, target)
    environment = {**os.environ, "FUZZ_FILE": target.file, "FUZZ_COMMANDS": "\n".join(target.commands),
                   "G_SLICE": "always-malloc", "G_DEBUG": "fatal-criticals",
                   "ASAN_OPTIONS": "malloc_context_size=6:quarantine_size_mb=32"}
    done = subprocess.run([BUILD / "tests" / target.program, "corpus", "-dict=words", f"-max_total_time={seconds}",
                           "-timeout=30", "-rss_limit_mb=2048", "-close_fd_mask=3"],
                          cwd=folder, env=environment, capture_output=True, text=True, errors="replace", check=False)
    last = re.findall(r"#(\d+)\s+\w+\s+cov: (\d+)", done.stderr)[-1:]
    print(name, *(f"{runs} inputs, {edges} edges" for runs, edges in last), "FAULT" if done.returncode else "ok")
    (folder / "log").write_text(done.stderr)
    return done.returncode == 0


def main() -> None:
    if not (BUILD / "build.ninja").exists():
        subprocess.run(["meson", "setup", BUILD, SOURCE, "-Dfuzz=true", "-Db_sanitize=address,undefined",
                        "-Db_lundef=false", "-Dbuildtype=custom", "-Doptimization=1", "-Ddebug=false",
                        f"-Dc_args=-g1 '-fdebug-prefix-map={BUILD}=.' -fsanitize=fuzzer-no-link "
                        "-fno-sanitize-recover=all"],
                       env={**os.environ, "CC": "clang-22"}, check=True)
    subprocess.run(["ninja", "-C", BUILD, "fuzzers"], check=True)
    every = targets()
    sys.exit(0 if all([fuzz(name, every[name], int(sys.argv[1])) for name in sys.argv[2:] or every]) else 1)


main()
