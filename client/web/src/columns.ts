// Applies `Section.packed`. docs/protocol.md has the grammar.
import { BitReader } from "./bit_reader.js";
import { TickwireError } from "./error.js";
import type { Table } from "./group.js";
import type { Part } from "./part.js";

const mostRows = 4096;

export interface ColumnObserver {
  /** Called before these rows of one table change. */
  changing(rows: readonly Part[]): void;
  spent(table: Table, bytes: number): void;
}

export function applyColumns(
  packed: Uint8Array,
  tables: readonly Table[],
  observer: ColumnObserver,
): void {
  const bits = new BitReader(packed);
  let tableIndex = 0;
  let nextSlot = 0;
  for (let start = 0; bits.flag(); start = bits.position) {
    const advance = bits.code(0);
    if (advance > 0) nextSlot = 0;
    tableIndex += advance;
    const table = tables[tableIndex];
    if (!table) throw new TickwireError(`packed columns name table ${tableIndex}, which is absent`);

    const rows: Part[] = [];
    nextSlot = readRows(bits, table, nextSlot, rows);
    observer.changing(rows);
    for (const row of rows) row.forgetValue();
    const laneCount = table.type.lanes.length;
    for (let lane = 0; lane < laneCount; lane++) {
      readLane(bits, rows, 2 * lane, 2 * (laneCount + lane));
    }
    observer.spent(table, (bits.position - start) / 8);
  }
}

/** Returns the slot after the last row. */
function readRows(bits: BitReader, { rows: bySlot }: Table, slot: number, rows: Part[]): number {
  const inRuns = bits.flag();
  const count = bits.code(0) + 1;
  const k = inRuns ? 0 : bits.code(0);
  for (let i = 0; i < count; i++) {
    slot += bits.code(k);
    const length = inRuns ? bits.code(4) + 1 : 1;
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

  if (!bits.flag()) {
    const k = bits.code(0);
    for (const { numbers } of rows) {
      bits.wideCode(k);
      addResidual(numbers, step, bits.low, bits.high);
    }
  } else {
    readSparseResiduals(bits, rows, step);
  }
  for (const { numbers } of rows) add(numbers, value, numbers[step]!, numbers[step + 1]!);
}

function readSparseResiduals(bits: BitReader, rows: readonly Part[], step: number): void {
  const count = bits.code(0);
  if (count === 0) return;
  const k = bits.code(0);
  const meanGap = Math.floor((rows.length - count) / count);
  const g = meanGap < 1 ? 0 : 31 - Math.clz32(meanGap);
  for (let i = 0, index = 0; i < count; i++, index++) {
    index += bits.code(g);
    const row = rows[index];
    if (!row) throw new TickwireError("a packed residual lies past its block");
    bits.wideCode(k);
    const low = (bits.low + 1) | 0;
    addResidual(row.numbers, step, low, low === 0 ? (bits.high + 1) | 0 : bits.high);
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
