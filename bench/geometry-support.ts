import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runPeer, tiledModel } from './harness.ts';

/** The copies of the office in the 110 MB model. */
export const LARGE = 25;

export interface PeerResult {
  milliseconds: number;
  count: number;
  megabytes: number;
}

export const labelOf = (path: string): string =>
  `${basename(path)}, ${(statSync(path).size / 1e6).toPrecision(3)} MB`;

/**
 * Lintel meshes equal shapes once, and a tiled model is one building many times. Here each copy is larger by a
 * further part in a hundred million, so that no copy can borrow from another.
 */
export function unlikeCopies(copies: number): string {
  const source = tiledModel('office-a.ifc', copies);
  const path = source.replace(/\.ifc$/, '-unlike.ifc');
  if (existsSync(path)) return path;
  const lines = readFileSync(source, 'latin1').split('\n');
  const stretched = lines.map((line, at) => {
    if (!/=IFC(CARTESIANPOINT|EXTRUDEDAREASOLID)\(/.test(line)) return line;
    const factor = 1 + Math.floor((at * copies) / lines.length) * 1e-8;
    return line.replace(/-?\d+\.\d*(E[-+]?\d+)?/g, (number) =>
      +number === 0 ? number : (+number * factor).toFixed(13),
    );
  });
  writeFileSync(path, stretched.join('\n'), 'latin1');
  return path;
}

export function peer(command: string, script: string, ...paths: string[]): Promise<PeerResult> {
  return runPeer(command, [join(import.meta.dirname, 'peers', script), ...paths]);
}
