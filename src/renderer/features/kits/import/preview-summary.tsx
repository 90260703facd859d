import { Alert, Stack, Table, Text } from '@mantine/core';
import { IconAlertTriangle, IconBroadcast, IconCheck } from '@tabler/icons-react';
import { addressText } from '@shared/broker/broker-status';
import { labelsOfKind, type KindChanges, type KitPreview } from '@shared/kits/kit';
import { someNames } from '@shared/text/name-lists';
import { formatCount, formatDate, plural } from '../../../ui/format';
import { OrderLinks } from './order-links';

const changesText = ({ added, updated, removed }: KindChanges) =>
  Object.entries({ Adds: added, Updates: updated, Removes: removed })
    .flatMap(([verb, names]) => (names.length > 0 ? `${verb} ${someNames(names, 5)}.` : []))
    .join(' ');

function rowsOf({ records, newObjects, telemetryRows }: KitPreview): [label: string, text: string][] {
  const same = records
    .filter(({ unchanged }) => unchanged > 0)
    .map(({ kind, unchanged }) => `${labelsOfKind(kind)[1]}: ${formatCount(unchanged)}.`);
  const rows: [string, string][] = [
    ...records
      .filter(({ kind }) => kind !== 'work-entries')
      .map((changes): [string, string] => [labelsOfKind(changes.kind)[1], changesText(changes)]),
    ['Objects', newObjects.length > 0 ? `Makes ${someNames(newObjects)} from the keys in the kit.` : ''],
    ['Telemetry', telemetryRows > 0 ? `Adds ${plural(telemetryRows, 'row')}.` : ''],
    ['Unchanged', same.join(' ')],
  ];
  return rows.filter(([, text]) => text);
}

export function PreviewSummary({ preview }: { preview: KitPreview }) {
  const { kit, devices, addresses, warnings, changesNothing } = preview;
  return (
    <Stack gap="xs" style={{ overflowWrap: 'anywhere' }}>
      <Text size="sm">
        A {kit.kind} kit with {plural(devices.length, 'device')}, made on {kit.computer} by {kit.user} at{' '}
        {formatDate(kit.created)}.
      </Text>
      {changesNothing ? (
        <Alert color="teal" py="xs" icon={<IconCheck size={18} />}>
          All of it is here already. There is nothing to import.
        </Alert>
      ) : (
        <Table fz="sm" verticalSpacing={4} withTableBorder aria-label="Changes">
          <Table.Tbody>
            {rowsOf(preview).map(([label, text]) => (
              <Table.Tr key={label}>
                <Table.Th scope="row" w={130}>
                  {label}
                </Table.Th>
                <Table.Td>{text}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
      <OrderLinks preview={preview} isImported={changesNothing} />
      {addresses.length > 0 && !changesNothing && (
        <Alert py="xs" icon={<IconBroadcast size={18} />}>
          Its firmware was made for the broker at <span className="mono">{someNames(addresses.map(addressText))}</span>.
          After the import, this page shows whether this computer must take that address, and how.
        </Alert>
      )}
      {warnings.map((warning) => (
        <Alert key={warning} color="orange" py="xs" icon={<IconAlertTriangle size={18} />}>
          {warning}
        </Alert>
      ))}
    </Stack>
  );
}
