import type { Client, Entity } from "tickwire";
import { givenName, idText } from "../page/wording.js";

/** The entity that is being inspected. It is kept by id, so it outlasts a seek or a reconnection. */
export class Selection extends EventTarget {
  #name: string | undefined;

  constructor(
    private readonly client: Client,
    public id: number | undefined,
  ) {
    super();
    client.mirror.onRemove((entity) => {
      if (entity.id === this.id) this.#name = givenName(entity);
    });
    // Its id may now mean another entity, even of another game.
    client.onRollback(() => {
      this.choose(undefined);
    });
  }

  get entity(): Entity | undefined {
    return this.id === undefined ? undefined : this.client.mirror.find(this.id);
  }

  /** Its name, or the last that it had. */
  get name(): string | undefined {
    const { entity } = this;
    return entity ? givenName(entity) : this.#name;
  }

  /** Its name or its id. Empty if nothing is selected. */
  get label(): string {
    return this.id === undefined ? "" : (this.name ?? idText(this.id));
  }

  /** Fires "change". `name` is for an entity that may not be in this tick. */
  choose(id: number | undefined, name?: string): void {
    if (id !== this.id) this.#name = name;
    this.id = id;
    this.dispatchEvent(new Event("change"));
  }
}
