import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Mesher } from '../../geometry/engine/mesher.ts';
import { meshElements } from '../../geometry/meshes.ts';
import { IfcModel } from '../../model/model.ts';
import { madeUpBuilding } from './building.ts';
import { rehearse } from './rehearse.ts';

it.each(['IFC2X3', 'IFC4'])('makes up an %s building that meshes whole', async (schema) => {
  const model = new IfcModel(madeUpBuilding(schema));
  const { elements, failed } = await meshElements(model, model.all('IfcElement'));
  expect(failed).toEqual([]);
  const open = elements.filter(({ parts }) => parts.some(({ shape }) => shape.volume === undefined));
  expect([elements.length > 100, open.length]).toEqual([true, 4]);
});

it('plays to its end, and leaves no file', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'lintel-'));
  onTestFinished(() => Mesher.standBy(0));
  let scenes = 0;
  for await (const _ of rehearse({ signal: new AbortController().signal, checkpoint() {} }, folder)) scenes++;
  expect(scenes).toBeGreaterThan(10);
  expect(existsSync(folder)).toBe(false);
});
