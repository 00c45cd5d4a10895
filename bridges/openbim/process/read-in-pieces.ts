import { closeSync, openSync, read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { LintelError } from '../../../server/errors.ts';
import { sizeWithin } from '../formats/read-file.ts';

const PIECE_BYTES = 4 << 20;

const readAside = promisify(read);
let room: Buffer | undefined;

/** Touches memory for the next small file. The system takes longer to hand over new pages than to fill them. */
export function makeRoom(): void {
  room = Buffer.allocUnsafeSlow(PIECE_BYTES).fill(1);
}

function roomFor(size: number): Buffer {
  const bytes = room && size <= room.length ? room.subarray(0, size) : Buffer.allocUnsafeSlow(size);
  room = undefined;
  return bytes;
}

export const stillBeingWritten = (path: string): LintelError =>
  new LintelError(
    'file_changed',
    `${path} is still being written.`,
    'Open it once the export or copy has finished.',
  );

/** A whole file. `meanwhile` works on what has arrived while the next piece is read, until it gives false. */
export async function readInPieces(
  path: string,
  mostBytes: number,
  meanwhile: (bytes: Buffer, filled: number) => boolean,
): Promise<Buffer> {
  const size = sizeWithin(path, mostBytes);
  const bytes = roomFor(size);
  const file = openSync(path, 'r');
  try {
    for (let filled = 0, isWanted = true; filled < size;) {
      const piece = [file, bytes, filled, Math.min(PIECE_BYTES, size - filled), filled] as const;
      // For a small file, the way to another thread and back takes longer than reading.
      const reading = size <= 2 * PIECE_BYTES ? { bytesRead: readSync(...piece) } : readAside(...piece);
      if (filled > 0) isWanted &&= meanwhile(bytes, filled);
      const { bytesRead } = await reading;
      if (bytesRead === 0) throw stillBeingWritten(path);
      filled += bytesRead;
    }
    return bytes;
  } finally {
    closeSync(file);
  }
}
