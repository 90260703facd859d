import { Alert, Badge, Box, Table, Text } from '@mantine/core';
import { labelOf } from '@shared/entities/description';
import type { BulkEditPreview } from '@shared/devices/bulk-edit';
import { formatCount, plural } from '../../../ui/format';
import { TableHead } from '../../../ui/table-head';
import { DEVICES } from '../device-actions';

const SHOWN = 500;

const fieldLabel = (path: string) => path.split('.')[1] ?? labelOf(path, DEVICES.schema.properties?.[path]);

function valueText(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return [value ?? []].flat().join(', ') || '–';
}

export function EditPreview({ preview: { devices, unchanged } }: { preview: BulkEditPreview }) {
  const refused = devices.filter(({ error }) => error);
  const outdated = devices.filter(({ needsFirmware }) => needsFirmware).length;
  if (devices.length === 0) return <Text size="sm">They all have these values already.</Text>;
  return (
    <>
      {refused.length > 0 ? (
        <Alert color="red" py="xs">
          {plural(refused.length, 'device')} cannot take this change, so none is changed.
        </Alert>
      ) : (
        <Text size="sm" role="status">
          {plural(devices.length, 'device')} will change{unchanged > 0 && `, and ${formatCount(unchanged)} will not`}.{' '}
          {outdated > 0 ? formatCount(outdated) : 'None'} will need new firmware.
        </Text>
      )}
      <Box
        mah={340}
        tabIndex={0}
        role="region"
        aria-label="Changes"
        style={{ overflow: 'auto', overflowWrap: 'anywhere' }}
      >
        <Table stickyHeader fz="sm" miw={440}>
          <TableHead headings={['Device', 'Field', 'Now', 'Afterwards']} />
          <Table.Tbody>
            {(refused.length > 0 ? refused : devices).slice(0, SHOWN).map(({ name, values, needsFirmware, error }) => {
              const heading = (
                <Table.Td rowSpan={values.length || 1} valign="top" fw={500}>
                  {name} {needsFirmware && <Badge color="orange">New firmware</Badge>}
                </Table.Td>
              );
              if (error)
                return (
                  <Table.Tr key={name}>
                    {heading}
                    <Table.Td colSpan={3} c="var(--mantine-color-error)">
                      {error}
                    </Table.Td>
                  </Table.Tr>
                );
              return values.map(({ field, from, to }, at) => (
                <Table.Tr key={`${name} ${field}`}>
                  {at === 0 && heading}
                  <Table.Td>{fieldLabel(field)}</Table.Td>
                  <Table.Td c="dimmed">{valueText(from)}</Table.Td>
                  <Table.Td>{valueText(to)}</Table.Td>
                </Table.Tr>
              ));
            })}
          </Table.Tbody>
        </Table>
      </Box>
      {devices.length > SHOWN && (
        <Text size="xs" c="dimmed">
          The first {SHOWN} are shown; all were checked.
        </Text>
      )}
    </>
  );
}
