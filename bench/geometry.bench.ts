import type { Assistant } from '../e2e/support/assistant.ts';
import { withFreshHub } from './fresh-hub.ts';
import { labelOf, LARGE, peer, unlikeCopies, type PeerResult } from './geometry-support.ts';
import { corpus, median, PEER_PYTHON, peakMegabytes, settle, timed, type Benchmark } from './harness.ts';

const REAL_FILES = [
  'office-a',
  'tekla-steel',
  'fzk-haus',
  'duplex-architecture',
  'infra-bridge',
  'duplex-electrical',
  'tall-building',
  'building-architecture',
];

/** Small files are done in milliseconds, where one run says little. */
const RUNS = { large: 3, small: 7 };

async function openAndMesh(assistant: Assistant, path: string): Promise<{ model: string; meshed: number }> {
  const [{ model, meshed, leftOut }] = (await assistant.call('ifc_geometry', { model: path })).models;
  // web-ifc counts spatial zones among its meshes.
  return { model, meshed: meshed + (leftOut.IfcSpatialZone ?? 0) };
}

async function inTwoCalls(assistant: Assistant, path: string): Promise<void> {
  const { model } = await assistant.call('ifc_open', { path });
  await assistant.call('ifc_geometry', { model });
}

function meshOnce(
  path: string,
): Promise<Record<'first' | 'cached' | 'cachedInTwo' | 'quantities' | 'meshed', number>> {
  return withFreshHub(async (assistant, hub) => {
    const [first, { model, meshed }] = await timed(() => openAndMesh(assistant, path));
    const [quantities] = await timed(() => assistant.call('ifc_quantities', { model, groupBy: 'material' }));
    const reopened = async (way: typeof openAndMesh | typeof inTwoCalls): Promise<number> => {
      // Closing ends the model's process, so nothing but the cache on disk is left.
      await assistant.call('ifc_close', { model });
      await settle(hub);
      return (await timed<unknown>(() => way(assistant, path)))[0];
    };
    const cached = await reopened(openAndMesh);
    return { first, cached, cachedInTwo: await reopened(inTwoCalls), quantities, meshed };
  });
}

const benchmark: Benchmark = async (report, { quick }) => {
  const unlike = unlikeCopies(LARGE);
  for (const path of [unlike, ...REAL_FILES.map((name) => corpus('ifc', `${name}.ifc`))]) {
    const runs = quick ? 1 : path === unlike ? RUNS.large : RUNS.small;
    const [ours, webIfcRuns]: [Awaited<ReturnType<typeof meshOnce>>[], PeerResult[]] = [[], []];
    // In turns, so that a drift in the machine's speed meets both alike.
    while (ours.length < runs) {
      ours.push(await meshOnce(path));
      webIfcRuns.push(await peer(process.execPath, 'web-ifc-mesh.cjs', path));
    }
    const [first, cached, cachedInTwo, quantities] = (
      ['first', 'cached', 'cachedInTwo', 'quantities'] as const
    ).map((key) => median(ours.map((one) => one[key])));
    const row = { input: labelOf(path), unit: 'ms' } as const;
    const meshing = { ...row, job: 'Open and mesh everything', lintel: first };
    const [webIfc] = webIfcRuns;
    if (ours[0].meshed < webIfc.count * 0.95)
      throw new Error(`web-ifc meshes ${webIfc.count} elements of ${path}, and Lintel ${ours[0].meshed}`);
    const versusWebIfc = {
      name: 'web-ifc',
      value: median(webIfcRuns.map(({ milliseconds }) => milliseconds)),
    };
    report({ ...meshing, peer: versusWebIfc, target: { times: 2 } });
    report({
      ...row,
      job: 'The same from the cache',
      lintel: cached,
      peer: versusWebIfc,
      target: { times: 10 },
    });
    report({
      ...row,
      job: 'The same with ifc_open as a call of its own',
      lintel: cachedInTwo,
      peer: versusWebIfc,
    });
    report({ ...row, job: 'Quantities by material, once meshed', lintel: quantities });
    const [unready] = await withFreshHub((assistant) => timed(() => openAndMesh(assistant, path)), {
      isSettled: false,
    });
    report({
      ...row,
      job: 'Open and mesh, the moment the Hub has started',
      lintel: unready,
      peer: versusWebIfc,
    });
    if (quick && path === unlike) continue;
    const theirs = await peer(PEER_PYTHON, 'ifcopenshell_mesh.py', path);
    report({ ...meshing, peer: { name: 'IfcOpenShell', value: theirs.milliseconds }, target: { times: 20 } });
    if (path !== unlike) continue;
    report({
      ...row,
      job: 'Peak memory of the Hub and all its processes',
      unit: 'MB',
      // Sampling memory takes processor time, so it has a run of its own.
      lintel: await withFreshHub((assistant, hub) => peakMegabytes(hub, () => openAndMesh(assistant, path))),
      peer: { name: 'IfcOpenShell', value: theirs.megabytes },
      target: { times: 1 },
    });
  }
};

export default benchmark;
