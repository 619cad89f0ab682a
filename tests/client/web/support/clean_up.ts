import type { TestContext } from "node:test";

const stepsOf = new WeakMap<TestContext, (() => unknown)[]>();

/**
 * As `t.after`, but the later steps run even if one fails. Or a server or a client would stay, and
 * the suite would hang instead of failing.
 */
export function cleanUp(t: TestContext, step: () => unknown): void {
  const known = stepsOf.get(t);
  if (known) return void known.push(step);
  const steps = [step];
  stepsOf.set(t, steps);
  t.after(async () => {
    const errors: unknown[] = [];
    for (const each of steps) {
      try {
        await each();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  });
}
