import { Button, Popover, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { Link } from 'react-router';
import { useApi } from '../../api/queries';
import { OnlyFor } from '../../ui/only-for';

export function DiskFullNotice() {
  const { data } = useApi('GET health', { refetchInterval: 10_000 });
  const [opened, setOpened] = useState(true);
  if (data?.status !== 'disk_full') return null;
  return (
    <Popover opened={opened} onChange={setOpened} width={320} shadow="md" position="bottom-end">
      <Popover.Target>
        <Button color="red" size="compact-sm" onClick={() => setOpened(!opened)}>
          Disk full
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <Text size="sm" role="alert">
            {data.problem}
          </Text>
          <OnlyFor access="admin">
            <Button component={Link} to="/admin/settings?section=telemetry" onClick={() => setOpened(false)}>
              Free space
            </Button>
          </OnlyFor>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
