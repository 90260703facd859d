import { Button, Group, Stack, Table, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { About } from '@shared/support/about';
import { download } from '../../api/client';
import { useApi } from '../../api/queries';
import { ErrorAlert } from '../../ui/error-alert';
import { Remote } from '../../ui/remote';

const factsOf = ({ version, system, node, electron, dataFolder }: About) => ({
  Version: version,
  'Runs on': `${electron ? `Electron ${electron}, ` : ''}Node ${node}, ${system}`,
  Address: location.origin,
  'Data folder': dataFolder,
});

type Offered = 'GET support-bundle' | 'GET about/notices';

export default function AboutPanel() {
  const downloading = useMutation({ mutationFn: (key: Offered) => download(key) });
  const button = (label: string, key: Offered) => (
    <Button
      variant="default"
      leftSection={<IconDownload size={14} />}
      loading={downloading.isPending && downloading.variables === key}
      onClick={() => downloading.mutate(key)}
    >
      {label}
    </Button>
  );
  return (
    <Stack gap="sm">
      <Remote query={useApi('GET about')}>
        {(about) => (
          <Table fz="sm" aria-label="About Wirebench">
            <Table.Tbody>
              {Object.entries(factsOf(about)).map(([label, value]) => (
                <Table.Tr key={label}>
                  <Table.Th scope="row" w={120}>
                    {label}
                  </Table.Th>
                  <Table.Td className="mono" style={{ overflowWrap: 'anywhere' }}>
                    {value}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Remote>
      <Text size="sm" c="dimmed">
        A support bundle is one text file with versions, settings, recent events and the log. Passwords and keys are
        removed; device names, email addresses and network addresses are not. Nothing is sent anywhere.
      </Text>
      <Group gap="xs">
        {button('Support bundle', 'GET support-bundle')}
        {button('Licences', 'GET about/notices')}
      </Group>
      {downloading.error && <ErrorAlert error={downloading.error} />}
    </Stack>
  );
}
