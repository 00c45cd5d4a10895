import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { expectToReadSample, SAMPLE } from '../desktop/sample.ts';
import { BLENDER } from '../hosts/support/blender.ts';
import { CHROMIUM, describeWith } from '../support/needs.ts';
import { Scratch } from '../support/scratch.ts';
import { bearer } from '../support/service.ts';
import { card, goTo, openHub, press, seriousFindings, textOf } from '../ui/hub-page.ts';
import { OPERATOR, pairHub, startRelay } from './test-relay.ts';

let scratch;
let relay;
beforeEach(async () => {
  scratch = new Scratch();
  scratch.setPolicy({ mode: 'allow', sharedFolders: [scratch.work] });
  relay = await startRelay(scratch);
});
afterEach(() => scratch.dispose());

describeWith([BLENDER], 'work through the relay', () => {
  it('runs an IFC job and an approved Blender task, fetches the file, and ends on revoke', async () => {
    const { assistant, token, machine } = await pairHub(scratch, relay);
    const local = await scratch.connect();
    const unshared = await local.call('ifc_open', { path: SAMPLE });
    expect((await assistant.failure('ifc_open', { path: SAMPLE })).code).toBe('not_shared');
    for (const model of [unshared.model, SAMPLE, `${SAMPLE}.missing.ifc`])
      expect((await assistant.failure('ifc_query', { model })).code).toBe('not_shared');

    const person = await scratch.person('allow');
    const { model } = await expectToReadSample(assistant, scratch.write('house.ifc', readFileSync(SAMPLE)));
    const { downloads } = await assistant.call('ifc_export', { model, format: 'glb', path: 'house.glb' });
    const fetched = await (await fetch(downloads[0].url, { headers: bearer(token) })).arrayBuffer();
    expect(Buffer.from(fetched).equals(readFileSync(scratch.path('house.glb')))).toBe(true);

    const { session } = await local.call('blender_open');
    const code = 'bpy.context.scene.collection.objects.link(bpy.data.objects.new("Marker", None))';
    expect(await assistant.call('blender_run', { session, code })).toMatchObject({
      outcome: 'applied',
      changes: { created: 1 },
    });
    expect(person.seen.at(-1)).toMatchObject({ caller: { remote: true }, code: { source: code } });
    await expect.poll(async () => (await relay.machines())[0].hosts).toContain('blender');

    await relay.ask('DELETE', `/api/machines/${machine}`);
    await expect(assistant.raw('list_sessions')).rejects.toThrow(/credential/);
    const control = await scratch.control();
    await expect.poll(async () => (await control.call('remote.status')).status).toBe('revoked');
  });
});

describeWith([CHROMIUM], 'the Machines and Remote pages', () => {
  it('pair, notice it, and revoke', async () => {
    const { page: hub } = await openHub(scratch);
    const machines = await hub.context().newPage();
    await machines.goto(relay.url);
    await machines.getByLabel('Operator token').fill(OPERATOR);
    await press(machines, 'Sign in');
    await press(machines, 'Pair a machine');
    const [, code, url] = /lintel pair (\S+) --url (\S+)/.exec(await machines.locator('pre').innerText());

    await goTo(hub, 'Remote');
    await hub.getByLabel('Relay address').fill(url);
    await hub.getByLabel('Pairing code').fill(code);
    await press(hub, 'Pair');
    await textOf(card(hub, 'Relay')).toContain('Online');
    await textOf(machines.locator('main')).toMatch(/is paired[^]*Online[^]*Asks the person/);
    await press(machines, 'Make an assistant token');
    await textOf(machines.locator('pre')).toContain('Authorization: Bearer');
    expect([...(await seriousFindings(machines)), ...(await seriousFindings(hub))]).toEqual([]);

    await press(machines, 'Revoke');
    await press(machines, 'Revoke now');
    await textOf(hub.locator('main')).toContain('The relay revoked this machine');
  });
});
