import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ROOT } from '../support/needs.ts';
import { Scratch } from '../support/scratch.ts';

const house = readFileSync(join(ROOT, 'samples/sample-house.ifc'), 'latin1');
const withWallsNamed = (name) => house.replace(/(=IFCWALL\('[^']*',[^,]*,)'[^']*'/g, `$1'${name}'`);
const scratch = new Scratch({ policy: { mode: 'allow' } });
let assistant;

const firstWall = async (model) => (await assistant.call('ifc_query', { model, type: 'IfcWall' })).items[0];
const sessionsAt = async (path) =>
  (await assistant.all('list_sessions')).filter((session) => session.path === path);

beforeAll(async () => (assistant = await scratch.connect()));
afterAll(() => scratch.dispose());

it('opens a file once, however it is spelled, and audits the opening', async () => {
  const path = scratch.write('One.IFC', withWallsNamed('One'));
  for (const typed of ['One.IFC', './One.IFC', path, ` "${path}" `])
    expect((await firstWall(typed)).name).toBe('One');
  expect(await sessionsAt(path)).toHaveLength(1);
  const audit = readFileSync(join(scratch.stateFolder, 'audit/audit.jsonl'), 'utf8').trim().split('\n');
  const openings = audit.map((line) => JSON.parse(line)).filter(({ tool }) => tool === 'ifc_open');
  expect(openings).toMatchObject([{ input: { path }, status: 'completed' }]);
});

it('takes files in lists, in both sides of a clash and as revisions', async () => {
  const [a, b] = ['a', 'b'].map((name) => scratch.write(`${name}.ifc`, withWallsNamed(name)));
  const walls = (await assistant.call('ifc_query', { model: a, type: 'IfcWall' })).total;
  expect((await assistant.call('ifc_query', { model: [a, b], type: 'IfcWall' })).total).toBe(walls * 2);
  const twins = { a: { model: 'a.ifc', type: 'IfcWall' }, b: { model: 'b.ifc', type: 'IfcWall' } };
  expect((await assistant.call('call_read', { name: 'ifc_clash', arguments: twins })).total).toBe(walls);
  expect((await assistant.call('ifc_compare', { before: a, after: b })).total).toBe(walls);
});

it('reads a new export, but never in place of unsaved edits', async () => {
  const model = scratch.write('revised.ifc', withWallsNamed('Old'));
  expect((await firstWall(model)).name).toBe('Old');
  scratch.write(model, withWallsNamed('Newer'));
  const { globalId, name } = await firstWall(model);
  expect(name).toBe('Newer');
  const edit = {
    model,
    steps: [{ op: 'set_property', globalId, set: 'Site', name: 'Phase', value: 'B' }],
    requestKey: 'once',
  };
  const first = await assistant.call('ifc_edit', edit);
  scratch.write(model, withWallsNamed('Newest'));
  expect(await assistant.call('ifc_edit', edit)).toEqual(first);
  expect(await assistant.call('ifc_get', { model, globalId })).toMatchObject({
    name: 'Newer',
    properties: { Site: { Phase: 'B' } },
    warning: expect.stringContaining('changed on disk'),
  });
});

it('goes on with an open model whose file has gone', async () => {
  const path = scratch.write('elsewhere/gone.ifc', withWallsNamed('Gone'));
  await firstWall(path);
  rmSync(path);
  expect((await firstWall('gone.ifc')).name).toBe('Gone');
});

it('refuses a name that means two files', async () => {
  await firstWall(scratch.write('other-project/twice.ifc', withWallsNamed('There')));
  expect((await firstWall('twice.ifc')).name).toBe('There');
  scratch.write('twice.ifc', withWallsNamed('Here'));
  expect((await assistant.failure('ifc_summary', { model: 'twice.ifc' })).code).toBe('ambiguous_model');
  expect((await firstWall('./twice.ifc')).name).toBe('Here');
});

it('refuses what ifc_open refuses', async () => {
  const codeFor = async (model) => (await assistant.failure('ifc_summary', { model })).code;
  expect(await codeFor('missing.ifc')).toBe('not_found');
  expect(await codeFor(scratch.write('letter.ifc', 'Dear all'))).toBe('not_ifc');
  expect(await codeFor(scratch.write(join(scratch.stateFolder, 'kept.ifc'), house))).toBe('protected_path');
});
