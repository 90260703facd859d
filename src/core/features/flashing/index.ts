import { z } from 'zod';
import { firmwareLabel } from '@shared/entities/firmware';
import { flashEntity, type FlashRecord, type FlashReport } from '@shared/entities/flash';
import { isRetryOf, verdictOf } from '@shared/flasher/batch-tally';
import type { FeatureContext } from '../../feature';
import { isPortPath } from '../../serial/network-port';
import { readOnly, SYSTEM, type Actor } from '../../store/record-source';
import type { Checks } from '../checks';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Esphome } from '../esphome';
import type { FirmwareFeature } from '../firmware';
import type { Jobs, ReportedJobs } from '../jobs';
import type { Simulations } from '../simulations';
import { Batches } from './batches';
import { addCrashRoute } from './crashes';
import { defineFlashChecks, STOPPED_WHILE_WAITING } from './flash-checks';
import { defineFlashJobs, wasGivenUp } from './flash-jobs';
import { addNewBoardRoute } from './new-boards';
import { OtaUpdates } from './ota/ota-updates';
import { openPassports } from './passports';

export type Flashing = Awaited<ReturnType<typeof startFlashing>>;

const settingsSchema = z.object({
  waitSeconds: z
    .number()
    .int()
    .min(1)
    .default(90)
    .refine((seconds) => seconds <= 3600, 'At most 3600')
    .meta({ label: 'Seconds to wait for a device', hint: 'After a flash or an update, for it to come online' }),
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
export async function startFlashing(
  context: FeatureContext,
  others: {
    checks: Checks;
    definitions: Definitions;
    devices: DevicesFeature;
    esphome: Esphome;
    firmware: FirmwareFeature;
    jobs: Jobs;
    reported: ReportedJobs;
    simulations: Simulations;
  },
) {
  const { devices, firmware, jobs, reported } = others;
  const { store, listening } = context.services;
  const settings = context.settings('flashing', 'Flashing', settingsSchema);
  const waitSeconds = () => settings.get().waitSeconds;
  const flashes = await context.collection(flashEntity, { labels: (flash) => ({ result: verdictOf(flash) }) });
  const isSimulated = (mac: string) => flashes.all().findLast((flash) => flash.mac === mac)?.simulated === true;
  const { stampPassport, boardsOf } = await openPassports(context, isSimulated);
  // A log is never edited.
  context.serve(readOnly(flashes));

  const record = (entry: Partial<FlashRecord>, actor: Actor) => flashes.create({ ...entry, user: actor.user }, actor);
  const settle = (id: string, passed: boolean, checkDetail: string) =>
    flashes.update(id, { check: passed ? 'passed' : 'failed', checkDetail: checkDetail.slice(0, 2000) }, SYSTEM);
  for (const { id, check } of listening ? flashes.all() : []) {
    if (check === 'waiting') await settle(id, false, STOPPED_WHILE_WAITING);
  }

  devices.deployments.findLastWrittenIn((device) => {
    const last = flashes
      .all()
      .findLast((each) => each.device === device && each.result === 'written' && !each.simulated);
    return (
      last && {
        version: firmware.library.records.get(last.firmware)?.configurationVersion,
        at: Date.parse(last.created),
      }
    );
  });

  addNewBoardRoute(context, { ...others, flashLog: flashes });
  addCrashRoute(context, { ...others, flashes: () => flashes.all() });
  const batches = new Batches(jobs, flashes);
  const startCheck = defineFlashChecks({ ...others, batches, link: devices.link, waitSeconds, settle });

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
      startCheck(entry, expected, runChecks === true, actor);
    }
    return entry;
  }

  const flashLog = { has: (id: string) => flashes.get(id) !== undefined, add: logFlash, record };
  const flashJobs = defineFlashJobs(reported, batches, flashLog);
  context.route('POST flashes/under-way', ({ body, actor }) => flashJobs.stillUnderWay(body, actor));
  context.route('POST flashes', async ({ body, actor }) => {
    const entry = await logFlash(body, actor);
    await flashJobs.endAs(entry, actor);
    return entry;
  });

  // Where the first release kept the flashes that a crash cut short.
  const earlier = await store.table<{ id: string; report: FlashReport; actor: Actor }>('flashesunderway');
  for (const { id, report, actor } of Array.from(earlier.values())) {
    if (!flashLog.has(id)) await logFlash({ ...report, id }, actor);
    await earlier.commit(() => ({ drop: [id] }));
  }

  const updates = new OtaUpdates({ ...others, waitSeconds, flashLog });
  context.route('GET ota', () => updates.all());
  context.route('POST ota', ({ body: { devices: names, firmware: chosen }, actor }) => {
    for (const name of names) devices.devices.require(name);
    const started = names.map((name) => updates.start(name, actor, { firmware: chosen }));
    return Promise.all(started.map(({ stored, job }) => stored.then(() => updates.describe(job))));
  });
  context.route('POST ota/cancel', ({ body }) => updates.cancel(body.devices).then(() => updates.all()));

  return { extraPorts: () => settings.get().extraPorts, updates, log: flashes, boardsOf };
}
