import { z } from 'zod';
import { LintelError } from '../../../server/errors.ts';
import { perHub } from '../../../server/hub.ts';
import { listInput, listResult } from '../../../server/tools/lists.ts';
import { inputFile, outputFile } from '../../../server/tools/paths.ts';
import { defineTool, type Tool } from '../../../server/tools/tool.ts';
import { BCF_EXTENSIONS } from '../bcf/files.ts';
import { fold } from '../model/names.ts';
import { stampOf } from '../process/stamp.ts';
import { federationInput, modelPlan, modelsOf, provenance, revisionStamp } from '../registry/tool-support.ts';
import { authorTools } from './author-tools.ts';
import { checkModels } from './check.ts';
import { failureRows, type FailureRow } from './results.ts';
import { summarise } from './summary.ts';

const checkInput = {
  model: federationInput.describe('From ifc_open, or a path; each of a list is checked by itself'),
  path: inputFile('The .ids file'),
};

const validate = defineTool({
  name: 'ids_validate',
  title: 'Check a model against an IDS',
  description:
    'Checks a model against IDS 1.0 requirements: counts per specification, and the commonest problems. ids_failures lists the elements; ids_write makes rules.',
  core: true,
  effects: ['read'],
  input: z.object({
    ...checkInput,
    report: outputFile(
      ['.html', '.xlsx', '.json', '.csv', ...BCF_EXTENSIONS],
      'Write a full report: .html, .xlsx, .json, .csv or .bcf',
    ).optional(),
  }),
  plan: ({ model }, { hub }) => modelPlan(hub, model),
  async run({ model, path, report }, context) {
    const opened = modelsOf(context.hub, model);
    const check = await checkModels(opened, path, report ? 'elements' : 'counts', context);
    if (report) await (await import('./reports.ts')).writeReport(report, check, opened, context);
    return { ...summarise(check), report, ...provenance(...opened) };
  },
});

/** Kept so that turning a page does not run every rule again. */
const lastListed = perHub(() => ({ key: '', names: [] as string[], rows: [] as FailureRow[] }));

const failures = defineTool({
  name: 'ids_failures',
  title: 'List the elements that fail an IDS',
  description:
    'One row for each element and requirement that it fails, with what was expected and what was found. Measures are SI.',
  effects: ['read'],
  input: z.object({
    ...checkInput,
    specification: z.string().optional().describe('Only the one with this name'),
    globalId: z.string().optional(),
    ...listInput,
  }),
  plan: ({ model }, { hub }) => modelPlan(hub, model),
  async run(input, context) {
    const opened = modelsOf(context.hub, input.model);
    const last = lastListed(context.hub);
    const key = JSON.stringify([
      input.path,
      stampOf(input.path),
      opened.map(({ handle, state }) => [handle, state]),
    ]);
    if (last.key !== key || !input.cursor) {
      const check = await checkModels(opened, input.path, 'elements', context);
      Object.assign(last, {
        key,
        names: check.models[0].results.map(({ specification }) => specification.name),
        rows: failureRows(check),
      });
    }
    const isWanted = (name: string): boolean =>
      input.specification === undefined || fold(name) === fold(input.specification);
    if (!last.names.some(isWanted)) {
      throw new LintelError(
        'unknown_specification',
        `The IDS has no specification "${input.specification}".`,
        'ids_validate lists their names.',
      );
    }
    const rows = last.rows.filter(
      ({ specification, globalId }) => isWanted(specification) && (input.globalId ?? globalId) === globalId,
    );
    return listResult(rows, input, {
      extra: provenance(...opened),
      revision: revisionStamp(opened),
    });
  },
});

export const tools: Tool[] = [validate, failures, ...authorTools];
