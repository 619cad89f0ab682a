import type { Entity, Mirror } from "tickwire";

/** The entity that is being inspected. It is kept by id, so it outlasts a seek or a reconnection. */
export class Selection extends EventTarget {
  #id: number | undefined;

  constructor(private readonly mirror: Mirror) {
    super();
  }

  get id(): number | undefined {
    return this.#id;
  }

  get entity(): Entity | undefined {
    return this.#id === undefined ? undefined : this.mirror.find(this.#id);
  }

  /** Fires "change". */
  choose(id: number | undefined): void {
    this.#id = id;
    this.dispatchEvent(new Event("change"));
  }
}
