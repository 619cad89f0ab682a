// Applies packed columns. docs/reference/protocol.md has the grammar.
import type { BitReader } from "./bit_reader.js";
import { TickwireError } from "../error.js";
import type { Table } from "../state/group.js";
import { laneAt, setLane } from "./numbers.js";
import { readNumbers, readResiduals, readSigned } from "./packed_numbers.js";
import type { Part } from "../state/part.js";
import type { Type } from "../schema.js";

const mostRows = 4096;

export interface ColumnObserver {
  /** Called before these rows of one table change. */
  changing(rows: readonly Part[]): void;
  spent(table: Pick<Table, "type">, bytes: number): void;
}

/** Only the blocks of the compact format have turns. */
export function applyColumns(
  bits: BitReader,
  withTurns: boolean,
  tables: readonly Table[],
  observer: ColumnObserver,
): void {
  let tableIndex = 0;
  let nextSlot = 0;
  for (let start = bits.position; bits.flag(); start = bits.position) {
    const advance = bits.code(0);
    if (advance > 0) nextSlot = 0;
    tableIndex += advance;
    const table = tables[tableIndex];
    if (!table) throw new TickwireError(`packed columns name table ${tableIndex}, which is absent`);

    const rows: Part[] = [];
    nextSlot = readRows(bits, table, nextSlot, rows);
    observer.changing(rows);
    for (const row of rows) row.forgetValue();
    if (withTurns) readTurns(bits, table.type, rows);
    const laneCount = table.type.lanes.length;
    for (let lane = 0; lane < laneCount; lane++) {
      readLane(bits, rows, 2 * lane, 2 * (laneCount + lane));
    }
    observer.spent(table, (bits.position - start) / 8);
  }
}

/** Changes the steps of some rows, and none of their values. */
export function applyRestep(bits: BitReader, tables: readonly Table[]): void {
  const shift = readSigned(bits);
  const table = tables[bits.code(0)];
  if (!table || shift < -63n || shift > 63n) {
    throw new TickwireError("a restep names a table that is absent, or shifts by over 63 bits");
  }
  const rows: Part[] = [];
  takeRun(table, bits.code(0), bits.code(0) + 1, rows);
  const laneCount = table.type.lanes.length;
  for (let step = laneCount; step < 2 * laneCount; step++) {
    readNumbers(bits, rows.length).forEach((change, row) => {
      const { numbers } = rows[row]!;
      setLane(numbers, step, (laneAt(numbers, step) << shift) + change);
    });
  }
}

/** Appends the row in `slot` and the table's next ones. Returns the slot after the last. */
function takeRun({ rows: bySlot }: Table, slot: number, length: number, rows: Part[]): number {
  if (rows.length + length > mostRows) throw new TickwireError("a packed block is too long");
  for (let taken = 0; taken < length; slot++) {
    const row = bySlot[slot];
    if (row) {
      rows.push(row);
      taken++;
    } else if (taken === 0 || slot >= bySlot.length) {
      throw new TickwireError(`packed columns name slot ${slot}, which has no such component`);
    }
  }
  return slot;
}

/** Returns the slot after the last row. */
function readRows(bits: BitReader, table: Table, slot: number, rows: Part[]): number {
  const inRuns = bits.flag();
  const count = bits.code(0) + 1;
  const k = inRuns ? 0 : bits.code(0);
  for (let i = 0; i < count; i++) {
    slot += bits.code(k);
    slot = takeRun(table, slot, inRuns ? bits.code(4) + 1 : 1, rows);
  }
  return slot;
}

/** `value` and `step` are where the lane's two numbers lie in each row. */
function readLane(bits: BitReader, rows: readonly Part[], value: number, step: number): void {
  const changed = bits.flag();
  if (!changed || !bits.flag()) {
    for (const { numbers } of rows) numbers[step] = numbers[step + 1] = 0;
  }
  if (!changed) return;

  readResiduals(bits, rows.length, (index, low, high) => {
    addResidual(rows[index]!.numbers, step, low, high);
  });
  for (const { numbers } of rows) add(numbers, value, numbers[step]!, numbers[step + 1]!);
}

/** Gives rows another way to say the same angle or rotation. */
function readTurns(bits: BitReader, { motions, lanes }: Type, rows: readonly Part[]): void {
  for (const { kind, firstLane, amount } of motions) {
    const turn = Math.round(amount / lanes[firstLane]!.field.precision);
    const wraps = kind === "angle" && turn >= 2 && turn < 2 ** 31;
    if (!(wraps || kind === "quaternion") || !bits.flag()) continue;
    readNumbers(bits, rows.length).forEach((turns, row) => {
      const { numbers } = rows[row]!;
      if (wraps) setLane(numbers, firstLane, laneAt(numbers, firstLane) + turns * BigInt(turn));
      if (wraps || turns === 0n) return;
      for (const first of [firstLane, lanes.length + firstLane]) {
        for (let at = first; at < first + 4; at++) setLane(numbers, at, -laneAt(numbers, at));
      }
    });
  }
}

/** Adds a zigzag-coded number. */
function addResidual(numbers: Int32Array, at: number, low: number, high: number): void {
  const sign = -(low & 1);
  add(numbers, at, ((low >>> 1) | (high << 31)) ^ sign, (high >>> 1) ^ sign);
}

function add(numbers: Int32Array, at: number, low: number, high: number): void {
  const sum = (numbers[at]! + low) | 0;
  numbers[at] = sum;
  numbers[at + 1] = numbers[at + 1]! + high + (sum >>> 0 < low >>> 0 ? 1 : 0);
}
