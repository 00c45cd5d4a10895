import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Mesher } from '../../geometry/engine/mesher.ts';
import { decodePack, encodePack } from '../../geometry/pack.ts';
import { MeshStore } from '../../geometry/store.ts';
import { IfcModel } from '../../model/model.ts';
import { AREAS } from '../areas.ts';
import { Document } from '../document.ts';
import type { OperationContext } from '../operation.ts';
import { makeRoom } from '../read-in-pieces.ts';
import { madeUpBuilding } from './building.ts';
import { RULES } from './rules.ts';

type Context = Pick<OperationContext, 'signal' | 'checkpoint'> & { cacheFolder?: string };
type Scene = (model: IfcModel, context: Context) => Promise<unknown>;

const ROUNDS = 5;
const REPEATS = 2;
const ROUNDS_FROM_DISK = 2;

const query: Scene = async (model, context) => {
  const { operations } = await AREAS.read();
  const { ids } = await operations.match(
    model,
    { filter: { type: 'IfcWall' }, columns: [], sum: [] },
    context,
  );
  await operations.rows(model, { ids: [...ids], columns: [] }, context);
  operations.details(model, { globalId: `#${ids[0]}` });
};

/** A check is over in a moment, and its code is compiled only after some thousand elements. */
const check: Scene = async (model, context) => {
  const { operations } = await AREAS.ids();
  const request = { specifications: RULES, detail: 'counts' } as const;
  for (let time = 0; time < REPEATS; time++)
    await operations.validate(new IfcModel(model.records.file.bytes), request, context);
  await operations.validate(model, request, context);
};

const mesh: Scene = async (model, context) => {
  await (await AREAS.geometry()).operations.survey(model, { filter: {}, hasCompany: false }, context);
  Mesher.standBy();
  decodePack(encodePack(MeshStore.of(model).pack));
};

const clash: Scene = async (model, context) => {
  const role = { handle: 'rehearsal', label: 'Rehearsal', filters: { a: {}, b: {} } };
  const rules = { tolerance: 0.01, includeRelated: true };
  await (await AREAS.clash()).operations.find(model, { role, others: [], rules }, context);
};

const SCENES = [query, check, mesh, clash];

/** Compiled code is thrown away with the last objects of the kinds it knows, so these are never let go. */
const kept = new Map<string, IfcModel>();

/** The scenes on a file, and then its meshes from a cache, both in a folder that no real model uses. */
async function* fromDisk(bytes: Buffer, context: Context, cacheFolder: string): AsyncGenerator<void> {
  const path = join(cacheFolder, 'building.ifc');
  const clear = (): void => rmSync(cacheFolder, { recursive: true, force: true });
  clear();
  mkdirSync(cacheFolder, { recursive: true, mode: 0o700 });
  writeFileSync(path, bytes);
  for (const scenes of [SCENES, [mesh]]) {
    const { model } = await Document.load({ journal: path, source: { kind: 'file', path, revision: 0 } });
    kept.set(model.schema.name, model);
    for (const scene of scenes) yield void (await scene(model, { ...context, cacheFolder }));
  }
  clear();
}

/**
 * Does the commonest jobs on made-up models while the process is still a spare, so that the real model meets
 * compiled code. It pauses after each short scene.
 */
export async function* rehearse(context: Context, folder: string): AsyncGenerator<void> {
  for (let round = 0; round < ROUNDS; round++) {
    for (const schema of ['IFC2X3', 'IFC4'] as const) {
      const bytes = kept.get(schema)?.records.file.bytes ?? madeUpBuilding(schema);
      if (round >= ROUNDS - ROUNDS_FROM_DISK) {
        yield* fromDisk(bytes, context, folder);
        continue;
      }
      const model = new IfcModel(bytes);
      kept.set(schema, model);
      for (const scene of SCENES) yield void (await scene(model, context));
    }
    // A full collection undoes much compiled code, so it is had while there are rounds left to make that good.
    if (round === 1) globalThis.gc?.();
  }
  makeRoom();
}
