"""Arena: two fighters duel along a narrow bridge.

They start some paces apart and take turns. A fighter drinks their one potion when badly hurt, attacks if the
other is within reach, and otherwise advances. An archer who is caught in melee falls back while there is
bridge left, and shoots at half accuracy when there is none. Armour is taken off every hit.
"""

import random
from dataclasses import dataclass

from playfarm_adapter import Values, serve

POTION = 8
MOST_TURNS = 80
# What the designer does not want changed: reach and speed in paces, and armour.
TRAITS = {"knight": (1, 2, 2), "archer": (8, 3, 0), "rogue": (1, 4, 1)}


@dataclass
class Fighter:
    name: str
    full_health: int
    health: int
    damage: int
    accuracy: float
    reach: int
    speed: int
    armour: int
    room: int = 3  # paces of bridge behind
    has_potion: bool = True


def recruit(name: str, parameters: Values) -> Fighter:
    health = parameters[f"{name}.health"]
    return Fighter(name, health, health, parameters[f"{name}.damage"], parameters[f"{name}.accuracy"], *TRAITS[name])


def take_turn(me: Fighter, foe: Fighter, distance: int, dice: random.Random, story: list[str]) -> int:
    """Returns the new distance between the fighters."""
    cornered = me.reach > 1 and distance == 1
    if me.has_potion and me.health <= me.full_health // 3:
        me.has_potion = False
        me.health += POTION
        story.append(f"{me.name} drinks the potion, and has {me.health}")
    elif cornered and me.room >= me.speed:
        me.room -= me.speed
        distance += me.speed
        story.append(f"{me.name} falls back to {distance} paces")
    elif distance > me.reach:
        paces = min(me.speed, distance - me.reach)
        me.room += paces
        distance -= paces
        story.append(f"{me.name} advances to {distance} paces")
    elif dice.random() < me.accuracy * (0.5 if cornered else 1):
        wound = max(1, me.damage + dice.randint(-2, 2) - foe.armour)
        foe.health -= wound
        story.append(f"{me.name} hits for {wound}, and {foe.name} has {max(foe.health, 0)}")
    else:
        story.append(f"{me.name} misses")
    return distance


def play(request: Values, seed: int) -> Values:
    """One duel. All its chance comes from the seed, whose parity also says who starts."""
    dice = random.Random(seed)
    story: list[str] = []
    first, second = (recruit(name, request["parameters"]) for name in request["settings"]["fighters"])
    me, foe = (first, second) if seed % 2 == 0 else (second, first)
    distance = dice.randint(6, 10)
    for turn in range(1, MOST_TURNS + 1):
        distance = take_turn(me, foe, distance, dice, story)
        if request.get("narrate"):
            print(story[-1])
        if foe.health <= 0:
            return {"outcome": "win" if me is first else "loss", "turns": turn,
                    "close": me.health <= me.full_health // 4}
        me, foe = foe, me
    return {"outcome": "draw", "turns": MOST_TURNS, "close": True}


if __name__ == "__main__":
    serve(play)
