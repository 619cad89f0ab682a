"""Plays arena: walks to the hill, and shoots at the nearest enemy. Usage: archer.py [ADDRESS]"""

import math
import sys

import tickwire

HILL_X, HILL_Y = 19.5, 7.5


def act(client: tickwire.Client) -> None:
    me = client.get(client.entity, "Body")
    if me is None:
        return
    client.send("Move", {"x": HILL_X - me["x"], "y": HILL_Y - me["y"]})

    ids, archers = client.column("Archer")
    enemies = ids[archers["side"] != archers["side"][ids == client.entity]]
    places = [body for enemy in enemies if (body := client.get(enemy, "Body"))]
    if ways := [(body["x"] - me["x"], body["y"] - me["y"]) for body in places]:
        x, y = min(ways, key=lambda way: math.hypot(*way))
        client.send("Shoot", {"angle": math.atan2(y, x)})


def main(address: str = "127.0.0.1:7777") -> None:
    with tickwire.connect(address, "ann") as client:
        while client.wait():
            act(client)
            for score in client.events("RoundOver"):
                print(f"round {score['round']}: red {score['red']}, blue {score['blue']}")
        print(client.close_reason)


if __name__ == "__main__":
    main(*sys.argv[1:])
