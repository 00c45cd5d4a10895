import { z } from 'zod';
import { listInput } from '../../../../server/tools/lists.ts';
import { inputFile, outputFile } from '../../../../server/tools/paths.ts';
import { defineTool } from '../../../../server/tools/tool.ts';
import { BCF_EXTENSIONS } from '../../bcf/files.ts';
import { federationInput, modelPlan } from '../../registry/tool-support.ts';
import { picturesInput } from '../pictures-input.ts';

const input = z.object({
  path: inputFile(
    'The .bcf whose topics are verified. It is updated in place, unless saveAs or preview is given',
  ),
  model: federationInput.describe('The new revisions, from ifc_open, or their paths'),
  before: federationInput
    .optional()
    .describe(
      'The revisions that topics from other programs were written about. Their elements are then found even with new GlobalIds',
    ),
  ids: inputFile(
    'An .ids file, for topics that name a specification in their title but do not carry it',
  ).optional(),
  topics: z.array(z.string()).optional().describe('GUIDs. Default: all but the approved ones'),
  tolerance: z
    .number()
    .min(0)
    .max(1)
    .default(0.001)
    .describe('For topics that carry no rule: overlaps up to this are none. Metres, 0 to 1, default 0.001'),
  saveAs: outputFile(BCF_EXTENSIONS, 'Write the marked topics here, and leave `path` alone').optional(),
  report: outputFile(['.html'], 'An .html page with before and after pictures').optional(),
  pictures: picturesInput,
  preview: z.boolean().optional().describe('Give the verdicts and write no BCF'),
  ...listInput,
});

export type VerifyRequest = z.output<typeof input>;

export const verifyTool = defineTool({
  name: 'bcf_verify',
  title: 'Verify fixes',
  description:
    'Checks whether the issues of a BCF are fixed in new revisions. Reruns each topic’s clash or IDS rule and marks it fixed, still_failing, ' +
    'element_gone or cannot_tell, with a comment and before and after pictures. Fixed topics become Resolved; closed ones that still fail are reopened. ' +
    'Topics from other programs are judged where their elements allow, and otherwise say why not.',
  effects: ['file'],
  input,
  plan: ({ model, before = [], path, saveAs, preview }, { hub }) => ({
    ...modelPlan(hub, [model, before].flat()),
    ...(preview ? { effects: ['read'] } : { writes: [saveAs ?? path] }),
    summary: `Mark the topics of ${path} as fixed or not`,
  }),
  run: async (request, context) => (await import('./run.ts')).runVerification(request, context),
});
