/** What the library throws: a value that does not fit its type, or a stream that breaks the rules. */
export class TickwireError extends Error {
  override name = "TickwireError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
