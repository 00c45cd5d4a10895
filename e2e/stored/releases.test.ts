import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { Scratch } from '../support/scratch.ts';

// What that release left when it was killed with unsaved work. Never edit it: add a folder for a new format.
const RELEASED = join(import.meta.dirname, '0.2.0');

let scratch;
const stored = (name) => join(scratch.stateFolder, name);

beforeEach(() => {
  scratch = new Scratch();
  cpSync(RELEASED, scratch.stateFolder, { recursive: true });
});
afterEach(() => scratch.dispose());

it('opens the policy, the audit and the trial', async () => {
  const control = await scratch.control();
  expect((await control.call('policy.update', {})).own).toEqual({ mode: 'allow', jobAfterSeconds: 17 });
  const found = JSON.stringify(await control.call('audit.search', {}));
  for (const tool of ['Guardrails changed', 'ifc_create', 'ifc_undo', 'bcf_edit', 'clash_rules'])
    expect(found).toContain(tool);
  await control.call('licence.status');
  await scratch.lintel(['stop']);
  const startIn = (folder) => JSON.parse(readFileSync(join(folder, 'licence/terms.json'))).trialStartedAt;
  expect(startIn(scratch.stateFolder)).toBe(startIn(RELEASED));
});

it('opens unsaved models and issues with their history, request keys and saved rules', async () => {
  // That trial ends, and keys last a day.
  rmSync(stored('licence'), { recursive: true });
  const keys = readFileSync(stored('request-keys.jsonl'), 'utf8');
  writeFileSync(stored('request-keys.jsonl'), keys.replace(/"at":\d+/g, `"at":${Date.now()}`));
  const assistant = await scratch.connect();
  const sessions = (await assistant.all('list_sessions')).map(({ session }) => session);
  const [model, bcf] = ['shed-', 'bcf-'].map((start) => sessions.find((one) => one.startsWith(start)));
  const walls = async () =>
    (await assistant.all('ifc_query', { model, type: 'IfcWall' })).map(({ name }) => name);

  const south = { op: 'create', type: 'IfcWall', name: 'South', start: [0, 0], end: [6, 0] };
  const steps = [{ ...south, thickness: 0.2, height: 2.5 }];
  await assistant.call('ifc_edit', { model, steps, requestKey: 'south' });
  expect(await walls()).toEqual(['South']);
  await assistant.call('ifc_redo', { model });
  expect(await walls()).toEqual(['South', 'North']);

  expect(await assistant.all('bcf_topics', { bcf })).toMatchObject([{ title: 'Größe prüfen' }]);
  const path = scratch.write('rules.json', readFileSync(stored('rules.json')));
  expect(JSON.stringify(await assistant.call('clash_rules', { path }))).toContain('"clearance":0.05');
});
