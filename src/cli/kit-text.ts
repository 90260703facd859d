import { addressText } from '@shared/broker/broker-status';
import { columnOf, differenceTitle } from '@shared/kits/difference-text';
import { labelsOfKind, SIDES, type Conflict, type KitPreview, type Readiness } from '@shared/kits/kit';
import { getOrInsert } from '@shared/maps';
import { formatCount } from '@shared/text/counts';
import { someNames } from '@shared/text/name-lists';
import { reportPath } from '@shared/work-orders/paths';

const COLUMN = 38;

/** A kit's text must not steer the terminal. */
export const printable = (text: string) => text.replace(/(?!\n)\p{Cc}/gu, '?');

export function readinessLines({ devices, resources }: Readiness): string[] {
  const byProblem = new Map<string, string[]>();
  for (const { device, problem } of devices) if (problem) getOrInsert(byProblem, problem, () => []).push(device);
  return [
    ...Array.from(byProblem, ([problem, names]) => `${someNames(names)}: ${problem}`),
    ...resources.flatMap(({ name, included, problem }) => (included && problem ? `Resource ${name}: ${problem}` : [])),
  ];
}

export const staysBehindLines = ({ staysBehind }: Readiness): string[] =>
  staysBehind.length === 0
    ? []
    : ['Stays behind:', ...staysBehind.map((line) => `  ${line}`), 'To take more, see "wirebench kit export --help".'];

function sideBySide(conflict: Conflict): string[] {
  const [left, right] = SIDES.map((side) =>
    columnOf(conflict, side).map(({ text }) => text.match(new RegExp(`.{1,${COLUMN}}`, 'gu')) ?? ['']),
  ) as [string[][], string[][]];
  const row = (here = '', kit = '') => `  ${here.padEnd(COLUMN)} | ${kit}`.trimEnd();
  const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, line) => {
    const [here = [], kit = []] = [left[line], right[line]];
    return Array.from({ length: Math.max(here.length, kit.length) }, (_part, at) => row(here[at], kit[at]));
  });
  return ['', `Conflict in ${differenceTitle(conflict)}`, row('Here', 'In the kit'), ...rows.flat()];
}

export function previewLines({
  kit,
  devices,
  records,
  newObjects,
  orders,
  telemetryRows,
  conflicts,
  addresses,
  warnings,
}: KitPreview): string[] {
  const changes = records
    .filter(({ kind }) => kind !== 'work-entries')
    .flatMap(({ kind, added, updated, removed }) =>
      Object.entries({ added, updated, removed }).flatMap(([verb, names]) =>
        names.length > 0 ? `  ${labelsOfKind(kind)[1]} ${verb}: ${someNames(names)}` : [],
      ),
    );
  return [
    `A ${kit.kind} kit from ${kit.computer}, made ${kit.created}, for ${someNames(devices)}`,
    ...(newObjects.length > 0 ? [`  Objects made: ${someNames(newObjects)}`] : []),
    ...changes,
    ...orders.flatMap(({ id, title, entries, isDeleted }) =>
      entries > 0 && !isDeleted
        ? `  Entries added to "${title}": ${entries}. Its visit report is at ${reportPath(id)}`
        : [],
    ),
    ...(telemetryRows > 0 ? [`  Telemetry rows added: ${formatCount(telemetryRows)}`] : []),
    ...addresses.map(
      (address) =>
        `Its firmware expects the broker at ${addressText(address)}. The Field kits page shows whether this computer must take that address, and how.`,
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...conflicts.flatMap(sideBySide),
  ];
}
