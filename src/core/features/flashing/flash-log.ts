import { firmwareLabel } from '@shared/entities/firmware';
import { flashEntity, type FlashRecord, type FlashReport } from '@shared/entities/flash';
import { isRetryOf, verdictOf } from '@shared/flasher/batch-tally';
import type { FeatureContext } from '../../feature';
import { readOnly, SYSTEM, type Actor } from '../../store/record-source';
import { Batches } from './batches';
import type { FlashingDependencies } from './dependencies';
import { defineFlashChecks, STOPPED_WHILE_WAITING } from './flash-checks';
import { defineFlashJobs, wasGivenUp } from './flash-jobs';
import { openPassports } from './passports';

/** Each flash's entry, with the passport that it stamps and the check that it starts. */
export async function openFlashLog(context: FeatureContext, others: FlashingDependencies, waitSeconds: () => number) {
  const { devices, firmware, jobs, reported } = others;
  const { store, listening } = context.services;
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

  return { flashes, flashLog, boardsOf };
}
