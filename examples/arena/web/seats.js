// What this tab knows of its archer in each room. With that, a page that is reloaded, or that comes
// back from another room, gets its archer back.

/** @typedef {{name: string, token: string, secret?: string | undefined}} Seat */

/** An address without a room means the server's default one. @param {string} room */
const keyOf = (room) => `seat ${room || (sessionStorage.getItem("default room") ?? "")}`;

/** @type {(room: string) => Seat | undefined} */
export function seatIn(room) {
  const text = sessionStorage.getItem(keyOf(room));
  if (text === null) return undefined;
  /** @type {unknown} */
  const seat = JSON.parse(text);
  return /** @type {Seat} */ (seat);
}

/** @type {(room: string, seat: Seat | undefined) => void} */
export function keepSeat(room, seat) {
  if (seat) sessionStorage.setItem(keyOf(room), JSON.stringify(seat));
  else sessionStorage.removeItem(keyOf(room));
}

/** @param {string} room */
export function noteDefaultRoom(room) {
  sessionStorage.setItem("default room", room);
}
