import { Button, Group, Popover } from '@mantine/core';
import { JsonTree } from '../../ui/json-tree';

/** Each key of a payload, with its value a click away. */
export function PayloadKeys({ payload }: { payload: object }) {
  return (
    <Group gap={4} wrap="nowrap">
      {Object.entries(payload).map(([key, value]) => (
        <Popover key={key} shadow="md" position="bottom-start">
          <Popover.Target>
            <Button variant="light" color="gray" size="compact-xs" fz="xs" fw={400} h={24} className="mono">
              {key}
            </Button>
          </Popover.Target>
          <Popover.Dropdown maw={480} mah={360} style={{ overflow: 'auto' }}>
            <JsonTree value={value} />
          </Popover.Dropdown>
        </Popover>
      ))}
    </Group>
  );
}
