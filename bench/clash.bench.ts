import { withFreshHub } from './fresh-hub.ts';
import { labelOf, LARGE, peer, unlikeCopies } from './geometry-support.ts';
import { corpus, medianOf, PEER_PYTHON, timed, type Benchmark } from './harness.ts';

/** IfcClash takes minutes on the 110 MB model, so it is given this many copies of the office instead. */
const COPIES_FOR_PEER = 8;

const REAL_FILES = [
  ['office-a.ifc'],
  ['tekla-steel.ifc'],
  ['fzk-haus.ifc'],
  ['duplex-architecture.ifc', 'duplex-electrical.ifc'],
];

/** IfcClash tests joined and hosted pairs too, so Lintel is asked to. */
function clashOnce(paths: string[]): Promise<number> {
  return withFreshHub(async (assistant) => {
    const [milliseconds] = await timed(async () => {
      const opened = await Promise.all(paths.map((path) => assistant.call('ifc_open', { path })));
      const [a, b = a] = opened.map(({ model }) => ({ model }));
      await assistant.call('ifc_clash', { a, b, tolerance: 0.01, includeRelated: true });
    });
    return milliseconds;
  });
}

const benchmark: Benchmark = async (report, { quick }) => {
  const [large, tiled] = [LARGE, COPIES_FOR_PEER].map((copies) => [unlikeCopies(copies)]);
  const real = REAL_FILES.map((names) => names.map((name) => corpus('ifc', name)));
  for (const paths of [large, tiled, ...real]) {
    const lintel = await medianOf(quick ? 1 : 3, () => clashOnce(paths));
    const row = {
      job: 'Clash, from opening to the list',
      input: paths.map(labelOf).join(' × '),
      unit: 'ms',
      lintel,
    } as const;
    if (paths === large || (quick && paths === tiled)) report(row);
    else {
      const { milliseconds } = await peer(PEER_PYTHON, 'ifcclash_run.py', ...paths);
      report({ ...row, peer: { name: 'IfcClash', value: milliseconds }, target: { times: 10 } });
    }
  }
};

export default benchmark;
