import { z } from 'zod';
import { listInput, listResult } from '../../../server/tools/lists.ts';
import { writeItems } from '../../../server/tools/tables.ts';
import { defineTool, type Tool } from '../../../server/tools/tool.ts';
import { lastAnswer } from '../geometry/last-answer.ts';
import { failureReport } from '../geometry/report.ts';
import { filterInput, pickFilter } from '../model/filter-input.ts';
import { models } from '../registry/models.ts';
import { modelInput, modelPlan, provenance, revisionStamp } from '../registry/tool-support.ts';
import { compareRevisions, DEFAULT_TOLERANCE } from './compare.ts';
import { toItem, toValueRows } from './rows.ts';
import type { Change, Comparison } from './types.ts';

const KINDS = ['added', 'removed', 'changed', 'moved', 'reshaped', 'ambiguous'] as const;
const ITEMS_BESIDE_A_FILE = 5;

const remembered = lastAnswer<Comparison>();

const isOfKind = (one: Change, kind: (typeof KINDS)[number]): boolean =>
  kind === 'moved' || kind === 'reshaped' ? Boolean(one[kind]) : one.change === kind;

const compare = defineTool({
  name: 'ifc_compare',
  title: 'Compare revisions',
  description:
    'The difference (diff) between two revisions or versions of an IFC model: added, removed and changed elements, with old and new values, ' +
    'what moved or changed shape, and the change in count, length, area and volume by class (SI). ' +
    'Elements are matched by GlobalId, then by tag, then by name and place, and each says which; units and schemas may differ. ' +
    'A filter keeps elements that pass it in either revision. A .csv or .xlsx output has a row for each changed value.',
  effects: ['read'],
  input: z.object({
    before: modelInput.describe('The earlier revision, from ifc_open, or its path'),
    after: modelInput.describe('The later revision, from ifc_open, or its path'),
    only: z.array(z.enum(KINDS)).min(1).optional().describe('List only these; the counts stay whole'),
    tolerance: z
      .number()
      .min(0.0001)
      .max(1)
      .default(DEFAULT_TOLERANCE)
      .describe('Smaller differences of shape or place are none. Metres, 0.0001 to 1, default 0.001'),
    ...filterInput,
    ...listInput,
  }),
  plan: ({ before, after }, { hub }) => modelPlan(hub, [after, before]),
  async run({ output, only, ...input }, context) {
    const opened = [input.before, input.after].map((handle) => models(context.hub).get(handle));
    const options = { filter: pickFilter(input), tolerance: input.tolerance };
    const { changes, failed, notes, ...summary } = await remembered(opened, options, () =>
      compareRevisions(opened[0], opened[1], options, context),
    );
    const listed = only ? changes.filter((one) => only.some((kind) => isOfKind(one, kind))) : changes;
    if (output) await writeItems(output, /\.json$/i.test(output) ? listed : listed.flatMap(toValueRows));
    const extra = {
      ...provenance(...opened),
      ...summary,
      shapeNotCompared: failureReport(failed),
      notes: notes.length > 0 ? notes : undefined,
    };
    const request = {
      cursor: input.cursor,
      limit: input.limit ?? (output ? ITEMS_BESIDE_A_FILE : undefined),
    };
    return {
      ...(await listResult(listed, request, { toItem, extra, revision: revisionStamp(opened) })),
      output,
    };
  },
});

export const tools: Tool[] = [compare];
