import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ModelProcess, ProcessEnded } from './model-process.ts';

let child;
vi.mock('node:child_process', () => ({ fork: () => child }));

let process;
beforeEach(() => {
  vi.useFakeTimers();
  child = Object.assign(new EventEmitter(), { send() {}, kill: () => child.emit('exit') });
  process = new ModelProcess({ stateFolder: 'state', log() {} });
});
afterEach(() => vi.useRealTimers());

function start() {
  const controller = new AbortController();
  const outcome = process.perform({}, controller).catch((error) => error);
  return { outcome, cancel: () => controller.abort('cancelled') };
}

it('lives on when a cancelled task stops by itself', async () => {
  const task = start();
  task.cancel();
  child.emit('message', { id: 1, error: {} });
  expect(await task.outcome).toBe('cancelled');
  await vi.runAllTimersAsync();
  expect([process.isAlive, process.isBusy]).toEqual([true, false]);
});

it('is ended for a cancelled task that goes on, but not while that still waits behind another', async () => {
  const [first, second] = [start(), start()];
  second.cancel();
  await vi.runAllTimersAsync();
  expect(process.isAlive).toBe(true);
  child.emit('message', { id: 1, result: 'done' });
  expect(await first.outcome).toMatchObject({ result: 'done' });
  await vi.runAllTimersAsync();
  expect(await second.outcome).toBeInstanceOf(ProcessEnded);
});
