import { Button, Stack, Text } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { useList } from '../../../api/queries';
import { formatDate } from '../../../ui/format';

/** In the field, an edit must not stand between a dead board and the firmware that is at hand. */
export function LastBuild({ device, onChosen }: { device: string; onChosen(firmware: string): void }) {
  const query = { search: `device:${device} source:build`, itemsPerPage: 1 };
  const [build] = useList('firmwares', query).data?.items ?? [];
  if (!build) return null;
  return (
    <Stack gap={6}>
      <Button variant="light" leftSection={<IconHistory size={16} />} onClick={() => onChosen(build.id)}>
        Flash its last build instead
      </Button>
      <Text size="xs" c="dimmed" ta="center">
        From {formatDate(build.created)}, without the changes since.
      </Text>
    </Stack>
  );
}
