import { existsSync } from 'node:fs';
import { errorBody, INTERNAL_ERROR, LintelError, type ErrorBody, type Outcome } from '../errors.ts';
import type { HubServices } from '../hub.ts';
import type { Changes } from '../policy/changes.ts';
import { decide, type Decision } from '../policy/decide.ts';
import {
  isReadOnly,
  Reply,
  type Effect,
  type Plan,
  type PlanContext,
  type RunContext,
  type Tool,
} from '../tools/tool.ts';
import type { Job } from './jobs.ts';
import { nearFileHint } from './near-file.ts';
import { guardPaths } from './path-guard.ts';
import type { AuditEntry, CallResult, PipelinePorts } from './ports.ts';
import type { TargetQueues } from './queues.ts';
import { isTooDeep, validate, type ValidInput } from './validate.ts';

/** How long a stopped tool has to roll back and say so, before its outcome is reported as unknown. */
const GRACE_MILLISECONDS = 10_000;

export interface CallSurroundings {
  hub: HubServices;
  ports: PipelinePorts;
  queues: TargetQueues;
  job: Job;
  request: string;
  callAnother: RunContext['call'];
}

interface Cleared extends Decision {
  context: PlanContext;
  plan: Plan;
  effects: readonly Effect[];
  writes: string[];
  overwrites: string[];
}

/** One call's way through the guardrails, from plan to audit. */
export class Call {
  private readonly startedAt = performance.now();
  private cleared?: Cleared;
  /** The files given to read, once the guardrails have let them through. */
  private reads: string[] = [];
  private approved = false;
  private dispatched = false;
  tool?: Tool;

  constructor(
    private readonly around: CallSurroundings,
    public name: string,
    public given: unknown,
  ) {}

  async perform(tool: Tool, valid: ValidInput, dispatching?: () => void): Promise<CallResult> {
    const { job, queues } = this.around;
    if (valid.unopened.size > 0) valid = await this.openFiles(tool, valid);
    const first = await this.clear(tool, valid);
    await tool.screen?.(valid.input, first.context);
    if (first.ask) await this.waitFor('approval', this.askPerson(tool, valid, first));

    const { target } = first.plan;
    const queue = target && !target.parallel ? target.id : first.writes[0];
    const waits = first.ask || tool.screen !== undefined || (queue !== undefined && queues.isBusy(queue));
    const leave = queue ? await this.waitFor('turn', queues.enter(queue, job.controller.signal)) : undefined;
    try {
      const cleared = waits ? await this.clearAgain(tool, valid, first) : first;
      job.controller.signal.throwIfAborted();
      if (this.mayChangeThings()) this.recordIntent();
      dispatching?.();
      return await this.dispatch(tool, valid, cleared);
    } finally {
      leave?.();
    }
  }

  fail(cause: unknown): CallResult {
    const { outcome: stated, ...error } = errorBody(cause);
    if (error.code === INTERNAL_ERROR) this.around.hub.log(`${this.name} failed`, cause);
    if (error.code === 'not_found' && !this.around.job.caller.remote)
      error.hint = nearFileHint(this.reads) ?? error.hint;
    const isWrite = this.tool !== undefined && !isReadOnly(this.cleared?.effects ?? this.tool.effects);
    const assumed: Outcome = this.dispatched && error.code === INTERNAL_ERROR ? 'unknown' : 'not_applied';
    const outcome = isWrite ? (stated ?? assumed) : stated;
    return { data: { error, outcome }, images: [], isError: true, files: [] };
  }

  recordEnd({ data, isError, files }: CallResult): void {
    const error = isError ? (data.error as ErrorBody) : undefined;
    try {
      this.audit({
        status: !isError ? 'completed' : this.dispatched ? 'failed' : 'refused',
        outcome: data.outcome as Outcome | undefined,
        changes: data.outcome ? (data.changes as Changes | undefined) : undefined,
        cost: data.outcome ? (data.cost ?? error?.cost) : undefined,
        files: files.length > 0 ? files : undefined,
        error: error && { code: error.code, message: error.message },
        milliseconds: Math.round(performance.now() - this.startedAt),
      });
    } catch (cause) {
      // The work is done by now, so hiding its result would only do harm.
      this.around.hub.log('The audit log could not be written', cause);
    }
  }

  /** Opens the files that stand for handles, side by side, and reads the arguments again with their handles. */
  private async openFiles(tool: Tool, { unopened }: ValidInput): Promise<ValidInput> {
    const { hub, job, callAnother } = this.around;
    const context = { hub, caller: job.caller, call: callAnother };
    const handles = await Promise.all(
      [...unopened].map(async ([typed, opener]) => [typed, await opener.open(typed, context)] as const),
    );
    return validate(tool, this.given, job.caller.cwd, new Map(handles));
  }

  private async clear(tool: Tool, { input, paths }: ValidInput): Promise<Cleared> {
    const { hub, ports, job } = this.around;
    const context = { hub, policy: hub.policy(), caller: job.caller };
    // Checked before `plan` too, since a plan may look inside the files it is given.
    guardPaths({ reads: paths.reads, writes: [] }, context, ports.protectedPaths);
    this.reads = paths.reads;
    const plan = (await tool.plan?.(input, context)) ?? {};
    const effects = plan.effects ?? tool.effects;
    const writes = [...new Set([...(plan.skipsOutput ? [] : paths.writes), ...(plan.writes ?? [])])];
    const overwrites = guardPaths({ reads: plan.reads ?? [], writes }, context, ports.protectedPaths);
    this.cleared = { context, plan, effects, writes, overwrites, preview: false, ask: false };
    ports.checkLicence(effects, plan.savesWork ?? false);
    const decision = decide(
      context.policy,
      {
        effects,
        previewKind: plan.preview ?? 'none',
        wantsPreview: input.preview === true,
        writesFile: writes.length > 0 || effects.includes('file'),
        overwritesFile: overwrites.length > 0,
        remote: job.caller.remote,
      },
      ports.policyProblem,
    );
    return Object.assign(this.cleared, decision);
  }

  /** The policy, the target or the disk may have changed during a wait. An approval covers only what it showed. */
  private async clearAgain(tool: Tool, valid: ValidInput, first: Cleared): Promise<Cleared> {
    const now = await this.clear(tool, valid);
    const shown = ({ plan, effects, overwrites }: Cleared): string =>
      JSON.stringify([plan.target, effects, overwrites]);
    if (!now.ask || (this.approved && shown(now) === shown(first))) return now;
    throw new LintelError(
      'changed_while_waiting',
      'The guardrails, the target or an output file changed while this request waited.',
      'Send it again, so that the person sees it as it now stands.',
    );
  }

  private async askPerson(tool: Tool, { input }: ValidInput, cleared: Cleared): Promise<void> {
    const { ports, job } = this.around;
    const { plan, effects, writes, overwrites } = cleared;
    const { summary, code, target } = plan;
    const reason = typeof input.reason === 'string' ? input.reason : undefined;
    const request = { tool: tool.name, title: tool.title, caller: job.caller, target: target?.label };
    await ports.approve(
      { ...request, input, effects, summary, reason, code, writes, overwrites },
      job.controller.signal,
    );
    this.approved = true;
  }

  private async waitFor<Value>(reason: Job['waitingFor'], wait: Promise<Value>): Promise<Value> {
    const { job } = this.around;
    job.waitingFor = reason;
    return wait.finally(() => (job.waitingFor = undefined));
  }

  private mayChangeThings(): boolean {
    const { effects, writes } = this.cleared!;
    return !isReadOnly(effects) || effects.includes('probe') || writes.length > 0;
  }

  private recordIntent(): void {
    try {
      this.audit({ status: 'started' });
    } catch (cause) {
      // Unsaved work must be able to leave, to another drive, even when the audit's own is full.
      if (this.cleared?.plan.savesWork)
        return this.around.hub.log('The audit log could not be written', cause);
      throw new LintelError(
        'audit_unavailable',
        `Nothing was changed, because the audit log cannot be written: ${errorBody(cause).message}`,
        `Free some space in ${this.around.hub.stateFolder}, or make it writable.`,
      );
    }
  }

  private async dispatch(tool: Tool, { input }: ValidInput, cleared: Cleared): Promise<CallResult> {
    const { hub, job, callAnother } = this.around;
    const { context, plan, effects, preview, writes } = cleared;
    if (plan.target) {
      hub.sessions.update(plan.target.id, { lastRequest: { tool: tool.name, at: new Date().toISOString() } });
    }
    const progress: RunContext['progress'] = (done, total, message) => {
      job.progress = { done, total, message };
      job.onProgress?.(job.progress);
      hub.changed();
    };
    this.dispatched = true;
    const output = await this.withinTime(context.policy.timeoutSeconds, async (signal) =>
      tool.run(input, { ...context, preview, signal, progress, call: callAnother }),
    );
    const { data, images } = output instanceof Reply ? output : new Reply(output);
    const outcome = isReadOnly(effects) ? undefined : { outcome: preview ? 'previewed' : 'applied' };
    return {
      data: { ...outcome, ...data },
      images,
      isError: false,
      files: writes.filter((path) => existsSync(path)),
    };
  }

  private withinTime(seconds: number, run: (signal: AbortSignal) => Promise<object>): Promise<object> {
    const { controller } = this.around.job;
    const isWrite = !isReadOnly(this.cleared!.effects);
    return new Promise((resolve, reject) => {
      let timer = setTimeout(() => {
        const hint = 'Ask for less at once, or have the person raise the time limit on the Guardrails page.';
        controller.abort(new LintelError('timeout', `Stopped after the time limit of ${seconds} s.`, hint));
      }, seconds * 1000);
      const giveUp = (): void => {
        const reason = errorBody(controller.signal.reason);
        const hint = 'It may have taken effect. Read the model before repeating it.';
        reject(LintelError.from(isWrite ? { ...reason, hint, outcome: 'unknown' } : reason));
      };
      const startGrace = (): void => {
        clearTimeout(timer);
        timer = setTimeout(giveUp, this.mayChangeThings() ? GRACE_MILLISECONDS : 0);
      };
      controller.signal.addEventListener('abort', startGrace);
      void run(controller.signal)
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(timer);
          controller.signal.removeEventListener('abort', startGrace);
        });
    });
  }

  private audit(entry: Partial<AuditEntry> & Pick<AuditEntry, 'status'>): void {
    const { ports, job, request } = this.around;
    ports.audit({
      request,
      tool: this.name,
      client: job.caller.client,
      remote: job.caller.remote,
      input: isTooDeep(this.given) ? '[nested too deeply]' : this.given,
      target: this.cleared?.plan.target?.label,
      effects: this.cleared?.effects,
      mode: this.cleared?.context.policy.mode,
      approved: this.approved || undefined,
      ...entry,
    });
  }
}
