import { Badge, Group, Text } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import type { ListedDevice } from '@shared/devices/device-state';
import { OnlyFor } from '../../ui/only-for';
import { showDiff } from './firmware-changes';

const OUTDATED = { color: 'orange', size: 'sm', flex: 'none', miw: 'max-content' };

/** The version that a device reports. If its definition would now give another, a click shows the difference. */
export function FirmwareVersion({ name, version, firmware }: Pick<ListedDevice, 'name' | 'version' | 'firmware'>) {
  if (!version && firmware !== 'outdated')
    return (
      <Text span inherit c="dimmed">
        Not reported
      </Text>
    );
  return (
    <Group gap={6} wrap="nowrap">
      {version && (
        <Text span truncate className="mono" fz="xs" title={version}>
          {version}
        </Text>
      )}
      {firmware === 'current' && (
        <IconCheck
          size={14}
          color="var(--mantine-color-teal-6)"
          role="img"
          aria-label="Up to date"
          title="Up to date"
        />
      )}
      {firmware === 'outdated' && (
        <OnlyFor access="flashBoards" otherwise={<Badge {...OUTDATED}>Outdated</Badge>}>
          <Badge
            component="button"
            {...OUTDATED}
            title="Show what has changed"
            style={{ cursor: 'pointer' }}
            onClick={(event) => {
              event.stopPropagation();
              showDiff(name);
            }}
          >
            Outdated
          </Badge>
        </OnlyFor>
      )}
    </Group>
  );
}
