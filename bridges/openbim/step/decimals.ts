import { DOT, ZERO } from './syntax.ts';

/** The powers of ten that a double holds exactly. */
export const EXACT_POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** Below this, one more digit still gives a whole number that a double holds. */
const ROOM_FOR_A_DIGIT = 9e14;
const MOST_FURTHER_DIGITS = 6;
const SPLITTER = 2 ** 27 + 1;
/** Far above the error of the sums here, and far below a double's last place. */
const DOUBT = 2 ** -90;

/** What rounding takes from `a * b`, by Dekker's method. */
function lostFromProduct(a: number, b: number): number {
  const highA = a * SPLITTER - (a * SPLITTER - a);
  const highB = b * SPLITTER - (b * SPLITTER - b);
  return highA * highB - a * b + highA * (b - highB) + (a - highA) * highB + (a - highA) * (b - highB);
}

/**
 * The digits between two offsets, read as a whole number too long for a double, divided by `power`. Exporters write
 * most coordinates so, and making a string of each would be half of meshing. NaN where the rounding is not certain.
 */
export function longQuotient(bytes: Buffer, at: number, end: number, power: number): number {
  let head = 0;
  let tail = 0;
  let further = 0;
  for (; at < end; at++) {
    if (bytes[at] === DOT) continue;
    if (head < ROOM_FOR_A_DIGIT) head = head * 10 + (bytes[at] - ZERO);
    else if (++further > MOST_FURTHER_DIGITS) return NaN;
    else tail = tail * 10 + (bytes[at] - ZERO);
  }
  const whole = head * EXACT_POWERS[further];
  const rough = whole / power;
  const lost = lostFromProduct(head, EXACT_POWERS[further]) + tail;
  const rest = (whole - rough * power - lostFromProduct(rough, power) + lost) / power;
  const least = rough + (rest - rough * DOUBT);
  return least === rough + (rest + rough * DOUBT) ? least : NaN;
}
