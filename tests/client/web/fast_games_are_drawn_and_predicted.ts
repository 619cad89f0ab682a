// The view, inputs and prediction, against rooms whose state is known.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { View, type ViewOptions, type Transport } from "tickwire";
import { tcpTransport } from "tickwire/node";
import { InputClock } from "tickwire-internals/time/input_clock.js";
import { PictureClock } from "tickwire-internals/time/picture_clock.js";
import { cleanUp } from "./support/clean_up.js";
import { connect, until } from "./support/clients.js";
import { run, scratchFile, serve } from "./support/programs.js";

interface Spot {
  x: number;
  y: number;
  turn: number;
}
interface Kart {
  Spot: Spot;
  Driver: { jumps: number; bombs_left: number };
  Glow: { level: number };
  Pad: { dx?: number; dy?: number; jump?: boolean; drop?: boolean };
  Look: { number: number };
  Rewound: { number: number; all: { id: number; spot: Spot; glow: number | null }[] };
}

function driving(speed = 1): ViewOptions<Kart, "Pad"> {
  return {
    input: "Pad",
    step: ({ Spot, Driver }, { dx = 0, jump }, { previous }) => ({
      Spot: { ...Spot!, x: Spot!.x + dx * speed },
      Driver: { ...Driver!, jumps: Driver!.jumps + (jump && !previous.jump ? 1 : 0) },
    }),
  };
}

/** What the client sends reaches the server 40 ms late. */
const distant: Transport = (address, events) => {
  const link = tcpTransport(address, events);
  return {
    send: (bytes) => setTimeout(link.send.bind(link, bytes), 40),
    close: () => setTimeout(link.close.bind(link), 40),
  };
};

/** Calls `frame` about 140 times a second, until the test ends. */
function animate(t: TestContext, frame: () => void): void {
  cleanUp(t, clearInterval.bind(undefined, setInterval(frame, 7)));
}

test("what is drawn is of the view's time, with far cells and rates too", async (t) => {
  const server = await serve(t, "convoy-server");
  const client = connect<{ Cart: Spot; Fuel: { used: number }; Horn: { tick: bigint } }>(
    t,
    server.tcp,
    { name: "ann" },
  );
  await until(client, () => client.me);
  const view = new View(client);
  const start = client.mirror.tick!;
  const horns: number[] = [];
  const errors: number[] = [];
  view.onEvent("Horn", ({ tick }) => {
    assert.ok(view.time >= Number(tick));
    horns.push(Number(tick));
  });
  animate(t, () => {
    view.update();
    // A slow machine can hold ticks up, and samples are not extrapolated.
    if (view.time < start + 30 || view.time > client.mirror.tick! - 5) return;
    for (const [cart, { x }, { used }] of view.each("Cart", "Fuel")) {
      if (x < 140) errors.push(x - view.time, used - (view.time - 11), cart.lane("Cart", 0)! - x);
    }
  });
  await until(client, () => errors.length > 600 || view.time > 140);
  assert.ok(errors.every((error) => Math.abs(error) < 1e-6));
  assert.deepEqual(
    horns,
    horns.map((_, i) => start + 1 + i),
  );
  assert.ok(horns.length > 25);
});

test("the room rewinds to what the view drew, and the match verifies", async (t) => {
  const file = scratchFile(t, "race.tickwire");
  const server = await serve(t, "kart-server --record", file);
  const client = connect<Kart>(t, server.tcp, { name: "ann", transport: distant });
  const view = new View(client, driving());
  const drawn: Map<number, Spot & Kart["Glow"]>[] = [];
  let [created, removed, alike] = [0, 0, 0];
  view.onCreate((entity) => (created += entity.has("Spot") ? 1 : NaN));
  view.onRemove(() => removed++);
  client.onEvent("Rewound", ({ number, all }) => {
    const drones = all.filter(({ glow }) => glow !== null);
    const same = ({ id, spot, glow }: (typeof all)[number]) => {
      const seen = drawn[number]!.get(id);
      return (
        seen &&
        Math.hypot(seen.x - spot.x, seen.y - spot.y, seen.turn - spot.turn, seen.level - glow!) <
          1e-4
      );
    };
    // One in a row that is not alike is a look that the machine held up past the limit.
    alike = drones.length > 5 && drones.every(same) ? alike + 1 : 0;
  });
  await until(client, () => client.me);
  animate(t, () => {
    view.update();
    drawn.push(
      new Map(
        [...view.each("Spot", "Glow")].map(([{ id }, spot, glow]) => [id, { ...spot, ...glow }]),
      ),
    );
    void client.send("Look", { number: drawn.length - 1 });
  });
  await until(client, () => alike >= 150 && removed > 0);
  assert.equal([...view].length, created - removed);
  await server.stop();
  assert.match(run("kart-server verify", file), /are as recorded/);
});

test("a press of one frame counts once, and the player is drawn ahead of the room", async (t) => {
  const server = await serve(t, "kart-server");
  const client = connect<Kart>(t, server.tcp, { name: "ann", transport: distant });
  const view = new View(client, driving());
  await until(client, () => client.me);
  let [presses, lead] = [0, 0];
  const jumps = () => client.me!.get("Driver")!.jumps;
  let pressed = false;
  animate(t, () => {
    const jump = (pressed = !pressed && presses === jumps() && presses < 10);
    if (jump) presses++;
    client.setInput("Pad", { dx: 1, jump });
    view.update();
    lead = Math.max(lead, (view.me?.get("Spot")?.x ?? 0) - client.me!.get("Spot")!.x);
  });
  await until(client, () => jumps() === 10 && lead > 1);
  assert.equal(presses, 10);
  assert.ok(client.figures.renderDelayMs > 20);
});

test("a step that the room agrees with never rolls back, and a wrong one is corrected", async (t) => {
  for (const speed of [1, 2]) {
    const server = await serve(t, "kart-server --lockstep --fast --wait-for 1");
    const client = connect<Kart>(t, server.tcp, { name: "ann" });
    const view = new View(client, { ...driving(speed), smoothingMs: 0 });
    client.onTick(({ tick }) => {
      client.setInput("Pad", { dx: tick < 50 ? 0.3 : 0, jump: tick % 7 === 0 });
      view.update();
    });
    await until(client, () => (client.mirror.tick ?? 0) >= 100);
    assert.equal(client.figures.corrections, speed === 1 ? 0 : 49);
    assert.ok(Math.abs(view.me!.get("Spot")!.x - 49 * 0.3) < 0.01);
    assert.throws(() => {
      client.setInput("Pad", { dx: NaN });
    }, /finite/);
    assert.throws(() => {
      client.setInput("Look", { number: 1 });
    }, /not sent each tick/);
  }
});

test("the picture's clock follows an overloaded room, and never steps back", () => {
  const clock = new PictureClock();
  clock.setTickRate(60);
  let [tick, last] = [0, 0];
  for (let now = 0; now < 20_000; now += 16) {
    const stalled = now > 10_000 && now < 10_400;
    for (; !stalled && tick * 25 <= now; tick++) clock.noteTick(tick, 1, now, tick === 0);
    const speed = (clock.time(now) - last) / (16 / 25);
    assert.ok(speed >= 0);
    if (now > 3000 && (now < 10_000 || now > 15_000))
      assert.ok(Math.abs(speed - 1) < 0.2, `${now}`);
    last = clock.time(now);
  }
});

test("the input clock gets ahead of a room that is starved, and no further", () => {
  const clock = new InputClock();
  const shifts = Array<number>(12).fill(0);
  for (let tick = 0; tick < 600; tick++) {
    clock.advance((tick * 1000) / 60, 60);
    clock.sent = Math.ceil(clock.time);
    shifts.push(clock.shift);
    const then = shifts.shift()!;
    clock.noteLevel(then, Math.floor(then - 5), 1);
  }
  assert.ok(clock.shift >= 5 && clock.shift < 7, `${clock.shift}`);
});
