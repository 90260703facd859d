import { Anchor, Button, Group, Table, Text } from '@mantine/core';
import { IconCloudUpload, IconUpload } from '@tabler/icons-react';
import { Link } from 'react-router';
import { devicesPath } from '@shared/devices/device-filter';
import type { SiteDevice } from '@shared/sites/site-status';
import { naturalOrder } from '@shared/text/name-lists';
import { useCan } from '../../api/use-can';
import { DeviceLink } from '../../ui/device-link';
import { formatCount } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { SectionCard } from '../../ui/section-card';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { TagList } from '../../ui/tag-list';
import { TableHead } from '../../ui/table-head';
import { FirmwareVersion, PresenceBadge } from '../devices';
import { openOta, openUpload } from '../firmware';

const SHOWN = 100;

const outdatedFirst = (a: SiteDevice, b: SiteDevice) =>
  Number(b.firmware === 'outdated') - Number(a.firmware === 'outdated') || naturalOrder(a.name, b.name);

export function DevicesCard({ site, devices }: { site: string; devices: SiteDevice[] }) {
  const mayFlash = useCan('flashBoards');
  const holders = new Map<string | undefined, number>();
  for (const { staticAddress } of devices) holders.set(staticAddress, (holders.get(staticAddress) ?? 0) + 1);
  // Boards that look for another computer's broker have told this one nothing, and may be outdated all the same.
  const unheard = devices.flatMap(({ name, firmware, otaEnabled }) =>
    firmware === 'unknown' && otaEnabled ? name : [],
  );
  const aside = devices.length > 0 && (
    <Group gap="sm">
      {mayFlash && unheard.length > 0 && (
        <Button
          variant="default"
          size="compact-sm"
          leftSection={<IconCloudUpload size={14} />}
          onClick={() => openOta(unheard)}
        >
          Update the {formatCount(unheard.length)} not heard from
        </Button>
      )}
      <Anchor component={Link} size="sm" to={devicesPath({ site })}>
        {devices.length > SHOWN ? `See all ${formatCount(devices.length)} in the list` : 'Open in the list'}
      </Anchor>
    </Group>
  );
  return (
    <SectionCard title={`Devices (${formatCount(devices.length)})`} aside={aside} flush={devices.length > 0}>
      {devices.length === 0 ? (
        <Text size="sm" c="dimmed">
          None yet. Add one here, or select some under Devices and choose Edit.
        </Text>
      ) : (
        <Table.ScrollContainer minWidth={720} type="native" tabIndex={0}>
          <Table fz="sm">
            <TableHead
              headings={['Name', 'Status', 'Firmware', 'Location', 'Tags', 'Static address']}
              buttonsWidth={44}
            />
            <Table.Tbody>
              {devices
                .toSorted(outdatedFirst)
                .slice(0, SHOWN)
                .map((device) => (
                  <Table.Tr key={device.name}>
                    <Table.Td>
                      <Group gap={6} wrap="nowrap">
                        <DeviceLink name={device.name} />
                        {device.simulated && <SimulatedBadge />}
                      </Group>
                    </Table.Td>
                    <Table.Td>
                      <PresenceBadge presence={device.presence} />
                    </Table.Td>
                    <Table.Td>
                      <FirmwareVersion {...device} />
                    </Table.Td>
                    <Table.Td>{device.location}</Table.Td>
                    <Table.Td>
                      <TagList tags={device.tags} empty="" wrap />
                    </Table.Td>
                    <Table.Td>
                      <span className="mono">{device.staticAddress}</span>
                      {device.staticAddress && holders.get(device.staticAddress)! > 1 && (
                        <Text size="xs" c="var(--mantine-color-error)">
                          Used twice
                        </Text>
                      )}
                    </Table.Td>
                    <Table.Td>
                      {mayFlash && (
                        <IconButton
                          label={`Upload to ${device.name}`}
                          icon={IconUpload}
                          onClick={() => openUpload(device.name)}
                        />
                      )}
                    </Table.Td>
                  </Table.Tr>
                ))}
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      )}
    </SectionCard>
  );
}
