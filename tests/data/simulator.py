"""A simulator for the tests of the external game. Its first argument says how it behaves."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

BEHAVIOUR = sys.argv[1]
shared_dice = random.Random(1)


def note(name: str, value: object) -> None:
    with open(name, "a", encoding="utf-8") as file:
        file.write(json.dumps(value) + "\n")


def spawn_family() -> None:
    """A child, and an orphan in a session of its own; both ignore polite signals."""
    stubborn = "trap '' TERM HUP INT; echo $$ >> pids; exec sleep 60"
    subprocess.Popen(["sh", "-c", stubborn], stdin=subprocess.DEVNULL)
    subprocess.run(["setsid", "--fork", "sh", "-c", stubborn], stdin=subprocess.DEVNULL, check=True)
    note("pids", os.getpid())


def misbehave(game: dict[str, Any]) -> None:
    print("last words \x1b[2J", flush=True)
    if BEHAVIOUR == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if BEHAVIOUR == "quit":
        sys.exit(0)
    if BEHAVIOUR in ("hang", "family-hang"):
        note("hanging", True)
        time.sleep(60)
    while BEHAVIOUR == "flood-log":
        os.write(1, b"chatter\n" * 8192)
    while BEHAVIOUR == "flood-reply":
        os.write(replies.fileno(), b"[" * 65536)
    if BEHAVIOUR == "garbage":
        replies.write("Loading...\n")
    if BEHAVIOUR == "missing":
        del game["score"]
    wrong = {"nan": float("nan"), "infinity": float("-inf"), "null": None, "text": "3", "huge": 1e300}
    if BEHAVIOUR in wrong:
        game["score"] = wrong[BEHAVIOUR]
    if BEHAVIOUR == "outcome":
        game["outcome"] = "victory"


def play(request: dict[str, Any], seed: int) -> dict[str, Any]:
    dice = {"unseeded": random.SystemRandom(), "seeded-once": shared_dice}.get(BEHAVIOUR, random.Random(seed))
    score = dice.gauss(request["parameters"]["x"], 1)
    game = {"outcome": "win" if score > 0 else "loss", "score": score}
    if BEHAVIOUR == "chatty":
        print('{"id": 2, "games": []}', seed, "." * 100, flush=True)
    if BEHAVIOUR == "flaky" and seed % 7 == 0 and not Path(f"failed-{seed}").exists():
        Path(f"failed-{seed}").touch()
        os._exit(3)
    if seed % 7 == 0 and BEHAVIOUR not in ("good", "chatty", "flaky"):
        misbehave(game)
    return game


if BEHAVIOUR.startswith("family"):
    spawn_family()
if BEHAVIOUR == "slow-start":
    time.sleep(0.6)
note("starts", {"environment": dict(os.environ), "scratch": os.listdir(os.environ["PLAYFARM_SCRATCH"])})
with open(os.environ["PLAYFARM_REPLIES"], "w", encoding="utf-8", newline="") as replies:
    for line in sys.stdin:
        request = json.loads(line)
        games = [play(request, seed) for seed in request["seeds"]]
        reply = json.dumps({"id": request["id"], "games": games[:1] if BEHAVIOUR == "short" else games})
        if BEHAVIOUR == "record":
            note("requests", request)
        if BEHAVIOUR == "windows":
            reply = "\ufeff" + reply.upper() + "\r\n\r"
        if BEHAVIOUR == "twice":
            reply += "\n" + reply
        print(reply, file=sys.stdout if BEHAVIOUR == "stdout" else replies, flush=True)
