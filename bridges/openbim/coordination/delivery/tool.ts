import { join, parse } from 'node:path';
import { z } from 'zod';
import { realPath } from '../../../../server/files.ts';
import type { HubServices } from '../../../../server/hub.ts';
import { inputFile, outputFile } from '../../../../server/tools/paths.ts';
import { defineTool } from '../../../../server/tools/tool.ts';
import { federationInput, modelPlan, modelsOf } from '../../registry/tool-support.ts';

const input = z.object({
  model: federationInput.describe(
    'The delivered models, from ifc_open, or their paths. The first is the reference for units, storeys and placement',
  ),
  previous: federationInput.optional().describe('Their last revisions, in any order'),
  ids: inputFile('The .ids file that each model must meet').optional(),
  lengthUnit: z.enum(['mm', 'cm', 'm']).optional().describe('The unit that every model must be written in'),
  title: z.string().max(200).optional().describe("Of the report. Default: the project's name"),
  report: outputFile(['.html'], 'The .html report. A .bcf for each model is written beside it'),
});

export type DeliveryRequest = z.output<typeof input>;

/** `delivery.html` and `structure.ifc` give `delivery.structure.bcf`. */
export function bcfPaths(hub: HubServices, { model, report }: DeliveryRequest): string[] {
  const { dir, name } = parse(report);
  const stems = modelsOf(hub, model).map(({ label }) => parse(label).name);
  return stems.map((stem, at) => {
    const isRepeat = stems.findIndex((other) => other.toLowerCase() === stem.toLowerCase()) < at;
    return realPath(join(dir, `${name}.${stem}${isRepeat ? `.${at + 1}` : ''}.bcf`));
  });
}

export const deliveryTool = defineTool({
  name: 'delivery_check',
  title: 'Accept a delivery',
  description:
    'Checks a delivery (data drop, submission) of IFC models in one call: file health, units, storeys, shared placement, IDS, and changes since the last revision, ' +
    'with what moved or was reshaped and the differences in quantities. Writes one self-contained HTML report with file hashes, and a BCF for each model. ' +
    'status is pass, warn or fail.',
  effects: ['file'],
  input,
  plan: (request, { hub }) => ({
    ...modelPlan(hub, [request.model, request.previous ?? []].flat()),
    writes: bcfPaths(hub, request),
  }),
  run: async (request, context) => (await import('./run.ts')).runDeliveryCheck(request, context),
});
