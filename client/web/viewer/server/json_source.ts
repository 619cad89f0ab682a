const timeoutMs = 5000;

/** Some of the server's JSON objects as one, asked again and again, but never twice at once. */
export class JsonSource<Answer> {
  /** Undefined while the server gives none. */
  latest: Answer | undefined;
  #asking = false;

  constructor(
    private readonly paths: readonly string[],
    private readonly heard: (answer: Answer | undefined) => void,
  ) {}

  refresh(): void {
    if (this.#asking) return;
    this.#asking = true;
    const signal = AbortSignal.timeout(timeoutMs);
    const read = async (path: string) => (await (await fetch(path, { signal })).json()) as object;
    void Promise.all(this.paths.map(read))
      .then((parts) => Object.assign({}, ...parts) as Answer)
      .catch(() => undefined)
      .then((answer) => {
        this.#asking = false;
        this.heard((this.latest = answer));
      });
  }
}
