import {
  addScaled,
  addTerm,
  inverse,
  type Parity,
  paritySpan,
  pieceOfTerm,
  product,
} from "./parity.js";

/** Works out missing pieces from sums of them, by Gaussian elimination. */
export class Solver {
  /** By the piece whose factor is 1 there, and 0 in all the others. */
  readonly #equations = new Map<number, Parity>();

  /** `parity` sums only missing pieces. */
  add(parity: Parity): void {
    if (this.#equations.size >= paritySpan) return;
    for (const [pivot, other] of this.#equations) addTo(parity, parity.factors.get(pivot), other);
    const [first] = parity.factors;
    if (!first) return;
    const [pivot, factor] = first;
    const scaled: Parity = { factors: new Map(), sum: new Uint8Array() };
    addTo(scaled, inverse(factor), parity);
    for (const other of this.#equations.values()) addTo(other, other.factors.get(pivot), scaled);
    this.#equations.set(pivot, scaled);
  }

  /** That piece has come by itself. */
  substitute(number: number, piece: Uint8Array): void {
    for (const equation of this.#equations.values()) takeOut(equation, number, piece);
    const orphan = this.#equations.get(number);
    this.#equations.delete(number);
    if (orphan) this.add(orphan);
  }

  *takeSolved(): Generator<[number: number, piece: Uint8Array]> {
    for (const [pivot, { factors, sum }] of this.#equations) {
      if (factors.size > 1) continue;
      this.#equations.delete(pivot);
      yield [pivot, pieceOfTerm(sum)];
    }
  }
}

export function takeOut(parity: Parity, number: number, piece: Uint8Array): void {
  const factor = parity.factors.get(number);
  parity.factors.delete(number);
  if (factor) addTerm(parity.sum, factor, piece);
}

function addTo(parity: Parity, factor: number | undefined, other: Parity): void {
  if (!factor) return;
  for (const [number, theirs] of other.factors) {
    const result = (parity.factors.get(number) ?? 0) ^ product(factor, theirs);
    if (result === 0) parity.factors.delete(number);
    else parity.factors.set(number, result);
  }
  if (parity.sum.length < other.sum.length) {
    const longer = new Uint8Array(other.sum.length);
    longer.set(parity.sum);
    parity.sum = longer;
  }
  addScaled(parity.sum, factor, other.sum);
}
