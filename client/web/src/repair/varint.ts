// QUIC's integers of 1, 2, 4 or 8 bytes (RFC 9000, section 16).

export function varint(value: number): number[] {
  const kind = value < 0x40 ? 0 : value < 0x4000 ? 1 : value < 0x4000_0000 ? 2 : 3;
  const size = 1 << kind;
  const bytes = Array.from(
    { length: size },
    (_, i) => Math.floor(value / 256 ** (size - 1 - i)) % 256,
  );
  bytes[0]! |= kind << 6;
  return bytes;
}

/** The one at `at`, and where it ends. Undefined if `bytes` ends first. */
export function readVarint(
  bytes: Uint8Array,
  at: number,
): [value: number, end: number] | undefined {
  const first = bytes[at];
  if (first === undefined) return undefined;
  const end = at + (1 << (first >> 6));
  if (end > bytes.length) return undefined;
  let value = first & 0x3f;
  for (let i = at + 1; i < end; i++) value = value * 256 + bytes[i]!;
  return [value, end];
}
