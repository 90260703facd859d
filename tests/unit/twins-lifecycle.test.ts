import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CheckSkipped, Readings, runCheck, unstarted } from '@core/features/checks/run-check';
import { Simulations } from '@core/features/simulations/simulations';
import { Twin } from '@core/features/twins/twin';
import { scratchFolder } from '../support/scratch';

/** A twin whose program only waits for its line to close. */
async function waitingTwin(mode = 0o755) {
  const folder = scratchFolder();
  const built = join(folder, 'built');
  writeFileSync(built, '#!/bin/sh\nwhile read -r line <&3; do :; done\n', { mode });
  const broker = () => ({ host: '127.0.0.1', port: 0, username: 'unit', password: '' });
  const twin = new Twin({ folder, broker, onLine() {}, onChange() {} });
  onTestFinished(() => twin.stop());
  await twin.flash(built, new AbortController().signal);
  return { twin, folder };
}

test('a program that may not be run is reported as such, and not as a crash of its code', async () => {
  const { twin } = await waitingTwin(0o644);
  await expect.poll(() => twin.view.failure?.message).toMatch(/^The firmware could not be started.*EACCES/);
});

test('a start that the system refuses at once is the twin’s failure, and is not thrown', async () => {
  const { twin, folder } = await waitingTwin();
  await twin.setPower(false);
  rmSync(folder, { recursive: true });
  writeFileSync(folder, '');
  await twin.setPower(true);
  await expect.poll(() => twin.view.failure?.message).toMatch(/^The firmware could not be started.*ENOTDIR/);
});

test('a power cut just before a new build does not hide that build', async () => {
  const { twin } = await waitingTwin();
  const cut = twin.setPower(false);
  twin.update({ state: 'building' });
  await Promise.all([twin.stop(), cut]);
  expect(twin.view.state).toBe('building');
});

function gate() {
  let resolve;
  const promise = new Promise((open) => (resolve = open));
  return { promise, resolve };
}

/** Its twins take as long to stop, and its tools to be found, as a test says. */
function slowSimulations() {
  const [calls, stopped, tools] = [[], gate(), gate()];
  const devices = {
    devices: { require: () => ({ deviceDefinition: 'demo' }) },
    stateOf: () => ({}),
    isConnected: () => false,
    resolved() {},
    configurationOf: () => ({ version: 'first' }),
    isTrusted: () => true,
    endSimulation() {},
  };
  const twinFor = () => ({
    isBuilt: () => false,
    load: () => calls.push('load'),
    stop: () => stopped.promise.then(() => calls.push('stopped')),
  });
  const simulations = new Simulations({}, devices, { requireTools: () => tools.promise, twinFor });
  return { simulations, devices, calls, stopped, tools };
}

test('a twin starts only once the one before it has ended, since they share a folder and a client id', async () => {
  const { simulations, calls, stopped, tools } = slowSimulations();
  tools.resolve();
  await simulations.startTwin('unit');
  const both = Promise.all([simulations.stop('unit'), simulations.startTwin('unit')]);
  setImmediate(stopped.resolve);
  await both;
  expect(calls).toEqual(['load', 'stopped', 'load']);
});

test('a build begins before ESPHome has resolved the definition, and anew if that changes the configuration', async () => {
  const { simulations, devices, calls, tools } = slowSimulations();
  tools.resolve();
  devices.resolved = () => {
    calls.push('resolved');
    devices.configurationOf = () => ({ version: 'second' });
  };
  await simulations.startTwin('unit');
  expect(calls).toEqual(['load', 'resolved', 'load']);
});

test.each(['stop', 'stopAll'])('%s also ends a twin that was still looking for its tools', async (method) => {
  const { simulations, stopped, tools } = slowSimulations();
  const both = Promise.all([simulations.startTwin('unit'), simulations[method]('unit')]);
  stopped.resolve();
  setImmediate(tools.resolve);
  await both;
  expect(simulations.has('unit')).toBe(false);
});

test('a cancelled check counts as not run, and one whose firmware crashed as failed', async () => {
  const check = { name: 'waits', steps: [{ do: 'wait', seconds: 600 }] };
  async function endedBy(reason) {
    const [result, ending] = [unstarted(check), new AbortController()];
    setImmediate(() => ending.abort(reason));
    await runCheck(check, result, { readings: new Readings() }, ending.signal);
    return result.state;
  }
  expect(await endedBy(new CheckSkipped('Cancelled.'))).toBe('skipped');
  expect(await endedBy(new Error('The firmware crashed.'))).toBe('failed');
});
