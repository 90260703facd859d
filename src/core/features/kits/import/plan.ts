import { addressText } from '@shared/broker/broker-status';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { chipOfCore, designOf } from '@shared/definitions/design';
import type { DeviceBoard } from '@shared/entities/device-board';
import type { DeviceCore } from '@shared/entities/device-core';
import { runnableCodeOf, type DeviceDefinition } from '@shared/entities/device-definition';
import type { Fields } from '@shared/entities/entity';
import type { FirmwareFields } from '@shared/entities/firmware';
import { badRequest } from '@shared/api/errors';
import { type Choices, type KitPreview, type RecordKind } from '@shared/kits/kit';
import { differences } from '@shared/kits/differences';
import { someNames } from '@shared/text/name-lists';
import { sameValue } from '@shared/values';
import { version } from '../../../../../package.json';
import type { Actor } from '../../../store/record-source';
import { prepareDefinition } from '../../definitions';
import type { Loan } from '../../devices';
import { ancestryOf, type Ancestry } from './ancestry';
import { LOG_NAMES } from '../format/archive';
import { ordersInPreview } from '../carried/work-orders';
import { keepsKitsNetwork } from '../carried/sites';
import { checking, recordTitle, rowsIn, type Contents } from '../format/contents';
import { listsFor, type ListOf } from './lists';
import { keyOf, recordLabel, REFERENCES, type Manifest } from '../format/manifest';
import { broughtBy, memberPreview, memberRefusal } from '../format/member-limits';
import { isChange, mergeRecords, type Outcome } from './merge-records';
import { checkObjectLinks } from '../carried/object-links';
import type { KitParts } from '../parts';
import { matchDevices, uidsOf, type Match } from './device-identity';
import { loadStarters } from '../starters';

/** All that an import will do. Making it changes nothing. */
export interface Plan {
  preview: KitPreview;
  changes: Outcome[];
  brought: string[];
  /** Firmware whose files are to be stored: new, or damaged here. */
  firmware: FirmwareFields[];
  loans: Omit<Loan, 'deviceCreated'>[];
  matches: Match[];
  /** The kit, with each device under the name that it has here. */
  contents: Contents;
  /** Why the user may not carry it out with these choices. */
  refusal?: Error;
}

type Outcomes = Map<string, Outcome>;

const EDITS_SHOWN = 200;
const NOT_IN_FIRMWARE = ['machineName', 'location', 'tags', 'settings'];
const DAY_MS = 24 * 3600_000;
const FETCHES_CODE = /external_components|packages|platformio_options/;

/** Refuses what the store would refuse, before any of it is stored. Gives the definitions that a merge has broken. */
async function checkResults(
  { collectionOf }: KitParts,
  listOf: ListOf,
  outcomes: Outcomes,
  changes: Outcome[],
): Promise<string[]> {
  const after = (kind: 'deviceboards' | 'devicecores', id: string): Fields =>
    outcomes.get(keyOf(kind, id))?.result ?? collectionOf(kind).require(id);
  const broken: string[] = [];
  for (const { kind, id, here, kit, result } of changes) {
    if (!result || kind === 'files') continue;
    await checking(`the ${recordTitle(kind, id)}`, () => {
      const collection = listOf(kind);
      collection.shape.validFields(result, collection.get(id));
      if (kind === 'devicecores') {
        const core = result as DeviceCore;
        if (core.config.chip && !chipOfCore(core)) throw badRequest(`The chip ${core.config.chip} is unknown`);
        if (core.sdks.some((sdk) => !sdk || sdk !== sdk.trim() || sdk.length > 64))
          throw badRequest('An SDK has no valid name');
      }
      if (kind !== 'devicedefinitions') return;
      const definition = result as DeviceDefinition;
      const board = after('deviceboards', definition.board) as DeviceBoard;
      const core = after('devicecores', board.core) as DeviceCore;
      prepareDefinition(definition, board, core, here as DeviceDefinition | undefined, true);
      const problems =
        sameValue(result, kit) || !chipOfCore(core) ? [] : checkDesign(designOf(definition, board, core));
      const error = problems.find(({ severity }) => severity === 'error');
      if (error) broken.push(`With the edits of both sides, the definition ${id} has an error. ${error.message}`);
    });
  }
  return broken;
}

function staysAsInKit(outcomes: Outcomes, device: string): boolean {
  const chain = [outcomes.get(keyOf('devices', device))!];
  // An adopted device has no definition, and so no firmware.
  if (!chain[0]!.kit!.deviceDefinition) return false;
  for (const [, field, target] of REFERENCES)
    chain.push(outcomes.get(keyOf(target, String(chain.at(-1)!.kit![field])))!);
  const isSame = ({ result, kit }: Outcome) =>
    differences(result, kit).every(({ path }) => NOT_IN_FIRMWARE.includes(path[0]!));
  return chain.every(isSame) && keepsKitsNetwork(outcomes, device);
}

function warningsOf(manifest: Manifest, ancestry: Ancestry, outcomes: Outcomes, changes: Outcome[]): string[] {
  const { atHome, isOwn, stayedAway, isSuperseded } = ancestry;
  const devices = (test: (device: Manifest['devices'][number]) => unknown) =>
    manifest.devices.filter(test).map(({ name }) => name);
  const goesOut = !atHome && !isOwn;
  const changed = (kind: RecordKind, test: (change: Outcome) => unknown) =>
    changes.filter((change) => change.kind === kind && test(change)).map(({ id }) => id);
  const sourceOf = (fields?: Fields) => runnableCodeOf(fields ?? {});
  const named: [string, string[]][] = [
    [
      'A later kit has already brought these, so this one does not change them',
      devices(({ name }) => isSuperseded(name)),
    ],
    [
      'The kit has no current firmware for these, so Upload will need ESPHome',
      devices(({ firmware }) => goesOut && !firmware),
    ],
    [
      "These keep edits that were made here, so the kit's firmware may not match them",
      devices(({ name, firmware }) => goesOut && firmware && !isSuperseded(name) && !staysAsInKit(outcomes, name)),
    ],
    ['These were deleted here, and stay so', devices(({ name }) => !outcomes.get(keyOf('devices', name))!.result)],
    [
      "These are linked to a folder, which a kit never changes, so the kit's edits to them are left out",
      [...outcomes.values()].flatMap(({ id, isWithheld }) => (isWithheld ? id : [])),
    ],
    ['These went out with the others but are not in this kit, and stay as they are', stayedAway],
    [
      "If these take the kit's broker password, boards that were flashed here can no longer sign in",
      changed(
        'devices',
        ({ here, result, conflicts }) =>
          here && (atHome || conflicts.length > 0) && here.mqttPassword !== result?.mqttPassword,
      ),
    ],
    [
      'These definitions make ESPHome fetch and run code when they are built. Read their YAML first',
      changed(
        'devicedefinitions',
        ({ here, result }) => sourceOf(here) !== sourceOf(result) && FETCHES_CODE.test(sourceOf(result)),
      ),
    ],
  ];
  const general = [
    goesOut &&
      manifest.app !== version &&
      `It was made by Wirebench ${manifest.app}, and this is ${version}. If the two write different YAML, the kit's firmware counts as outdated, though it can still be flashed.`,
    Date.parse(manifest.created) > Date.now() + DAY_MS &&
      "It is dated in the future, so this computer's clock or its maker's is wrong, and times in the history will be.",
  ];
  return [
    ...named.flatMap(([text, names]) => (names.length > 0 ? `${text}: ${someNames(names)}.` : [])),
    ...general.filter((text) => typeof text === 'string'),
  ];
}

function renameWarningsOf(matches: Match[]): string[] {
  const differing = matches.filter(({ inKit, here }) => inKit !== here);
  const [taken, kept] = [true, false].map((takes) => differing.filter(({ takesKitsName }) => takesKitsName === takes));
  return [
    taken!.length > 0 &&
      `These are renamed here too: ${someNames(taken!.map(({ inKit, here }) => `${here} to ${inKit}`))}.`,
    kept!.length > 0 &&
      `These keep the names that they were given here: ${someNames(kept!.map(({ inKit, here }) => `${inKit} is now ${here}`))}.`,
  ].filter((text) => text !== false);
}

function summaryOf(all: Outcome[]): KitPreview['records'] {
  return [...new Set(all.map(({ kind }) => kind))].flatMap((kind) => {
    const ofKind = all.filter((outcome) => outcome.kind === kind && (outcome.here || outcome.result));
    const changes = ofKind.filter(isChange);
    const labels = (test: (change: Outcome) => unknown) =>
      changes.filter(test).map(({ id, here, result }) => recordLabel(kind, id, result ?? here));
    if (ofKind.length === 0) return [];
    return {
      kind,
      added: labels(({ here }) => !here),
      updated: labels(({ here, result }) => here && result),
      removed: labels(({ result }) => !result),
      unchanged: ofKind.length - changes.length,
    };
  });
}

function editsIn(changes: Outcome[]): KitPreview['edits'] {
  return changes
    .flatMap(({ kind, id, here, result, conflicts }) => {
      const isAsked = (path: string[]) =>
        conflicts.some((conflict) => conflict.path.every((key, at) => key === path[at]));
      const found = here && result && kind !== 'files' ? differences(here, result) : [];
      return found
        .filter(({ path }) => !isAsked(path))
        .map((edit) => ({ ...edit, kind, record: recordLabel(kind, id, here) }));
    })
    .slice(0, EDITS_SHOWN);
}

export async function planImport(parts: KitParts, asMade: Contents, choices: Choices, actor: Actor): Promise<Plan> {
  const { contents, matches } = matchDevices(parts, asMade);
  const { manifest, encrypted } = contents;
  const { devices, ledger, telemetry } = parts;
  const ancestry = await ancestryOf(ledger, manifest);
  const listOf = listsFor(parts, manifest);
  const outcomes = await mergeRecords(parts, listOf, manifest, ancestry, choices);
  const all = [...outcomes.values()];
  const changes = all.filter(isChange);
  const broken = await checkResults(parts, listOf, outcomes, changes);
  const running = parts.lowCode.objectKind.running();
  const newObjects = (manifest.objects ?? []).flatMap(({ name }) => (running.has(name) ? [] : name));
  checkObjectLinks(parts, listOf, manifest, outcomes, newObjects);

  const firmware: FirmwareFields[] = [];
  for (const { kind, here, kit, result } of all) {
    if (kind !== 'firmwares' || !result) continue;
    if (!here || (sameValue(here, kit) && !(await parts.firmware.library.isIntact(here as FirmwareFields))))
      firmware.push(kit as FirmwareFields);
  }

  const loans = ancestry.lent
    .map(({ name, origin, broker, earlierBroker }) => ({ id: name, kit: origin, broker, earlierBroker }))
    .filter((loan) => {
      const device = devices.devices.get(loan.id);
      return !sameValue(device && devices.loans.of(device), { ...loan, deviceCreated: device?.created });
    });

  // Rows that retention has removed since must not come back with a second import.
  const names = manifest.devices.map(({ name }) => name);
  const telemetryOf = ledger.get(manifest.id) ? new Map<string, string>() : uidsOf(parts, matches);
  let telemetryRows = 0;
  for (const log of telemetryOf.size > 0 ? LOG_NAMES : [])
    telemetryRows += await telemetry.absorb(log, rowsIn(contents, log, telemetryOf), { dryRun: true });

  const renamed = matches.filter(({ takesKitsName }) => takesKitsName);
  const { id, kind, created, user, computer } = manifest;
  const conflicts = all.flatMap((outcome) => outcome.conflicts);
  const preview: KitPreview = {
    kit: { id, kind, created, user, computer, encrypted },
    devices: names,
    changesNothing:
      changes.length +
        newObjects.length +
        conflicts.length +
        firmware.length +
        loans.length +
        renamed.length +
        telemetryRows ===
      0,
    records: summaryOf(all),
    newObjects,
    orders: ordersInPreview(manifest, outcomes),
    edits: editsIn(changes),
    conflicts,
    telemetryRows,
    addresses: [
      ...new Map(ancestry.lent.flatMap(({ expects }) => (expects ? [[addressText(expects), expects]] : []))).values(),
    ],
    warnings: [...broken, ...renameWarningsOf(matches), ...warningsOf(manifest, ancestry, outcomes, changes)],
  };
  const starters = await loadStarters(parts);
  const brought = broughtBy(listOf, starters, ancestry, changes);
  const plan = { preview, changes, brought, firmware, loans, matches, contents };
  if (parts.services.auth.isAdmin(actor)) return plan;
  const refusal = await memberRefusal(parts, listOf, starters, all);
  if (refusal) preview.warnings.unshift(refusal.message);
  return { ...plan, refusal, preview: memberPreview(listOf, preview) };
}
