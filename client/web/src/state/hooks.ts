/** Takes a listener away again. */
export type Unsubscribe = () => void;

/** Listeners, which all run even if one throws. Its error is then reported as an uncaught one. */
export class Hooks<Arguments extends unknown[]> {
  #listeners: readonly { call: (...values: Arguments) => void }[] = [];

  get any(): boolean {
    return this.#listeners.length > 0;
  }

  add(call: (...values: Arguments) => void): Unsubscribe {
    const listener = { call };
    this.#listeners = [...this.#listeners, listener];
    return () => {
      listener.call = () => undefined;
      this.#listeners = this.#listeners.filter((other) => other !== listener);
    };
  }

  fire(...values: Arguments): void {
    for (const { call } of this.#listeners) {
      try {
        call(...values);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
