/** For each pair of bytes: 1 if the first is wanted, else 2 if the second is, else 0. */
export type WantedBytes = Uint8Array;

export function wantedBytes(...bytes: number[]): WantedBytes {
  const pairs = new Uint8Array(1 << 16);
  for (const second of bytes) pairs.fill(2, second << 8, (second + 1) << 8);
  for (const first of bytes) for (let pair = first; pair < pairs.length; pair += 256) pairs[pair] = 1;
  return pairs;
}

/** For long stretches without a wanted byte, where the system's own search for each is quicker. It never looks twice. */
export class FarSearch {
  private readonly places: number[];

  constructor(
    private readonly bytes: Buffer,
    private readonly wanted: number[],
  ) {
    this.places = wanted.map(() => -1);
  }

  /** The length of the bytes if there is none. `at` may not go back. */
  next(at: number): number {
    const { bytes, wanted, places } = this;
    for (let which = 0; which < wanted.length; which++) {
      if (places[which] >= at) continue;
      const place = bytes.indexOf(wanted[which], at);
      places[which] = place < 0 ? bytes.length : place;
    }
    return Math.min(...places);
  }
}

/** The offset of the first wanted byte from `at` on, or at least `end` if there is none. Takes four bytes at a step. */
export function nextWanted(view: DataView, at: number, end: number, wanted: WantedBytes): number {
  for (; at + 4 <= end; at += 4) {
    const word = view.getInt32(at, true);
    const low = wanted[word & 0xffff];
    const high = wanted[word >>> 16];
    if ((low | high) !== 0) return low !== 0 ? at + low - 1 : at + high + 1;
  }
  while (at < end && wanted[view.getUint8(at)] !== 1) at++;
  return at;
}
