import { z } from 'zod';
import { summaryOf } from '@shared/checks/check';
import { firmwareLabel } from '@shared/entities/firmware';
import { flashEntity, type FlashRecord, type FlashReport } from '@shared/entities/flash';
import { isUpdating } from '@shared/firmware/build';
import { isRetryOf, verdictOf } from '@shared/flasher/batch-tally';
import { unlessAborted } from '@shared/flasher/waiting';
import type { FeatureContext } from '../../feature';
import { isPortPath } from '../../serial/network-port';
import { SYSTEM, type Actor } from '../../store/record-source';
import type { Checks } from '../checks';
import type { DevicesFeature } from '../devices';
import type { Esphome } from '../esphome';
import type { FirmwareFeature } from '../firmware';
import type { Simulations } from '../simulations';
import { DeviceWatch, type Verdict } from './device-watch';
import { OtaUpdates } from './ota-updates';
import { openPassports } from './passports';
import { wasGivenUp, watchFlashesUnderWay } from './under-way';

const settingsSchema = z.object({
  waitSeconds: z
    .number()
    .int()
    .min(1)
    .default(90)
    .refine((seconds) => seconds <= 3600, 'At most 3600')
    .meta({ label: 'Seconds to wait for a device', hint: 'After a flash or an update, for it to come up on MQTT' }),
  extraPorts: z
    .array(
      z
        .string()
        .trim()
        .min(1, 'Required')
        .refine(isPortPath, 'Must be a serial path, socket://host:port or rfc2217://host:port'),
    )
    .default([])
    .meta({
      label: 'More ports',
      hint: 'For the desktop app: socket://host:port, rfc2217://host:port, or a path that is not listed',
    }),
});

/** The log of flashes, board passports, the check after a flash, and updates over the air. */
export async function startFlashes(
  context: FeatureContext,
  others: {
    checks: Checks;
    devices: DevicesFeature;
    esphome: Esphome;
    firmware: FirmwareFeature;
    simulations: Simulations;
  },
) {
  const { devices, firmware } = others;
  const { broker, log, listening } = context.services;
  const settings = context.settings('flashing', 'Flashing', settingsSchema);
  const waitSeconds = () => settings.get().waitSeconds;
  const flashes = await context.collection(flashEntity, { labels: (flash) => ({ result: verdictOf(flash) }) });
  const isSimulated = (mac: string) => flashes.all().findLast((flash) => flash.mac === mac)?.simulated === true;
  const stampPassport = await openPassports(context, isSimulated);
  // A log is never edited.
  context.serve({ entity: flashes.entity, list: flashes.list.bind(flashes), read: flashes.read.bind(flashes) });

  const record = (entry: Partial<FlashRecord>, actor: Actor) => flashes.create({ ...entry, user: actor.user }, actor);
  const settle = (id: string, passed: boolean, checkDetail: string) =>
    flashes.update(id, { check: passed ? 'passed' : 'failed', checkDetail }, SYSTEM);
  for (const { id, check } of listening ? flashes.all() : []) {
    if (check === 'waiting') await settle(id, false, 'Wirebench stopped while it waited for the device.');
  }

  const closing = new AbortController();
  const checks = new Set<Promise<unknown>>();
  context.onDispose(() => {
    closing.abort();
    return Promise.all(checks);
  });

  /** The definition's own checks, on a board that has come up. */
  async function acceptanceTest(device: string, cameUp: Verdict): Promise<Verdict> {
    const started = cameUp.passed && others.checks.runOnBoard(device);
    if (!started) return cameUp;
    const run = await unlessAborted(started.ended, closing.signal).catch(() => undefined);
    return { passed: run?.state === 'passed', detail: `${cameUp.detail} ${summaryOf(run)}`.slice(0, 2000) };
  }

  function checkDevice(id: string, verdict: Promise<Verdict>): void {
    const check = verdict
      .then(({ passed, detail }) => settle(id, passed, detail))
      .catch((err: unknown) => log.error({ err }, 'Could not record the check of a flash'))
      .finally(() => checks.delete(check));
    checks.add(check);
  }

  async function logFlash(
    { id, check, runChecks, ...report }: FlashReport & { id?: string; check?: boolean; runChecks?: boolean },
    actor: Actor,
  ) {
    const { device, result, batch, port, mac } = report;
    const written = firmware.library.records.get(report.firmware ?? '');
    const checked = check && result === 'written' && device !== undefined && devices.devices.get(device) !== undefined;
    const subsystems = checked ? devices.subsystemsOf(device) : [];
    const ties = result === 'written' || result === 'erased' ? await stampPassport(report, actor) : undefined;
    const isEarlierTry = (other: FlashRecord) =>
      other.batch === batch && other.id !== id && isRetryOf({ device, port, mac }, other);
    const fields = {
      ...report,
      via: 'serial' as const,
      firmwareName: written ? firmwareLabel(written) : report.firmware ? 'Deleted firmware' : 'None',
      warnings: [report.warnings, ties].filter(Boolean).join(' ').slice(0, 2000) || undefined,
      attempt: batch ? flashes.all().filter(isEarlierTry).length + 1 : undefined,
      check: checked ? ('waiting' as const) : undefined,
    };
    // A flasher that was given up on may only have been slow. No other entry can be replaced.
    const entry =
      id && wasGivenUp(flashes.get(id))
        ? await flashes.update(id, { error: null, ...fields }, actor)
        : await record({ id, ...fields }, actor);
    if (checked) {
      const expected = { device, version: written?.configurationVersion, simulated: entry.simulated, subsystems };
      const cameUp = new DeviceWatch(broker.bus, expected).verdict(waitSeconds(), closing.signal);
      checkDevice(entry.id, runChecks ? cameUp.then((verdict) => acceptanceTest(device, verdict)) : cameUp);
    }
    return entry;
  }

  const underWay = await watchFlashesUnderWay(context, { has: (id) => flashes.get(id) !== undefined, add: logFlash });
  context.route('POST flashes', async ({ body, actor }) => {
    const entry = await logFlash(body, actor);
    if (body.id) await underWay.forget(body.id);
    return entry;
  });

  const updates = new OtaUpdates({ ...others, bus: broker.bus, waitSeconds, record });
  context.onDispose(() => updates.cancel());
  context.route('GET ota', () => updates.all());
  context.route('POST ota', ({ body, actor }) => {
    for (const device of body.devices) devices.devices.require(device);
    return body.devices.map((device) => updates.start(device, body.firmware, actor));
  });
  context.route('POST ota/cancel', ({ body }) => updates.cancel(body.devices).then(() => updates.all()));

  return {
    extraPorts: () => settings.get().extraPorts,
    /** The devices that are being updated over the air. */
    updating: () =>
      updates
        .all()
        .filter(isUpdating)
        .map(({ device }) => device),
  };
}
