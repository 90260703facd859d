import { ActionIcon, Popover } from '@mantine/core';
import { IconListTree } from '@tabler/icons-react';
import type { Event } from '@shared/entities/event';
import { JsonTree } from '../../ui/json-tree';

export function InspectButton({ event }: { event: Event }) {
  return (
    <Popover shadow="md" position="bottom-end" trapFocus returnFocus>
      <Popover.Target>
        <ActionIcon aria-label={`Inspect ${event.path}`}>
          <IconListTree size={16} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown w={440} maw="92vw" mah={420} style={{ overflow: 'auto' }}>
        <JsonTree value={event} openDepth={3} />
      </Popover.Dropdown>
    </Popover>
  );
}
