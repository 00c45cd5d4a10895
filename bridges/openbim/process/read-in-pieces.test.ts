import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { makeRoom, readInPieces } from './read-in-pieces.ts';

it('joins the pieces of a large file, and refuses one over the limit', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'lintel-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [path, bytes] = [join(folder, 'large'), Buffer.alloc(20_000_003, 'seven b')];
  writeFileSync(path, bytes);
  const seen = [];
  const meanwhile = (arrived, filled) => seen.push(arrived.compare(bytes, 0, filled, 0, filled)) < 2;
  expect((await readInPieces(path, bytes.length, meanwhile)).equals(bytes)).toBe(true);
  expect(seen).toEqual([0, 0]);
  await expect(readInPieces(path, bytes.length - 1, meanwhile)).rejects.toMatchObject({ code: 'too_large' });
});

it('gives the room that was made to one file only', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'lintel-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  makeRoom();
  const read = [];
  for (const text of ['first', 'second', '']) {
    writeFileSync(join(folder, 'small'), text);
    read.push(await readInPieces(join(folder, 'small'), 100, () => true));
  }
  expect(read.map(String)).toEqual(['first', 'second', '']);
});
