// A program written against the TypeScript client of Tickwire 1.1. It is only compiled, and it must
// not change.
import {
  Client,
  View,
  webTransport,
  type Figures,
  type HookOptions,
  type Motion,
  type Step,
  type ViewOptions,
} from "tickwire";

interface Game {
  Pawn: { x: number };
  Stick: { x: number };
  Hit: { damage: number };
}

export function play(): unknown[] {
  const client = new Client<Game>("ws://localhost:7778/", { transport: webTransport() });
  const inherited: HookOptions = { inherited: true };
  client.mirror.onChange("Pawn", ({ ticks }) => ticks.toFixed(), inherited);
  client.mirror.onTag(() => undefined, inherited);
  client.onTick(({ stride, events }) => stride + (events[0]?.tick ?? 0));
  client.onEvent("Hit", (hit, tick) => hit.damage + tick);
  client.setInput("Stick", { x: 1 });

  const options: ViewOptions<Game, "Stick"> = {
    input: "Stick",
    step: ({ Pawn }, stick, { seconds, previous, replayed }: Step<Game["Stick"]>) =>
      Pawn && !replayed ? { Pawn: { x: Pawn.x + (stick.x - previous.x) * seconds } } : {},
    smoothingMs: 100,
  };
  new View(client).close();
  const view = new View(client, options);
  view.update();
  view.onCreate((entity) => entity.id)();
  view.onRemove((entity, cause) => cause === "destroyed" && entity.id)();
  view.onEvent("Hit", (hit) => hit.damage)();
  for (const [entity, pawn] of view.each("Pawn")) view.find(entity.id + pawn.x);

  const figures: Figures = client.figures;
  const type = client.room?.schema.types[0];
  const motions: readonly Motion[] | undefined = type?.motions;
  return [
    [...view, view.me, view.global, view.time.toFixed(), client.transport?.length],
    [figures.corrections, figures.rollbacks, figures.replayedTicks, figures.deepestRollback],
    [figures.starvedInputs, figures.bufferedInputs, figures.renderDelayMs],
    [motions, type?.predicted, type?.eachTick, type?.rate],
  ];
}
