"""Usage: follow.py ADDRESS FIRST_TICK. runner/bindings.py says what it does."""

import json
import sys
import time

import tickwire

with tickwire.connect(sys.argv[1]) as client:
    first_tick, start, copies = int(sys.argv[2]), 0.0, 0
    while client.wait(10):
        ids, positions = client.column("Position")
        if (copies or client.tick >= first_tick) and (copies := copies + 1) == 1:
            start = time.process_time()
    seconds = time.process_time() - start
print(json.dumps({"seconds": seconds, "copies": copies, "sum": positions["x"].sum(dtype=float)}))
