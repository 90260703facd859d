import { Anchor, Badge, Code, Group, Modal, Stack, Text } from '@mantine/core';
import { IconCopy } from '@tabler/icons-react';
import { Link } from 'react-router';
import type { ApiItem } from '@shared/low-code/code-items';
import { curlLines } from '@shared/low-code/curl-lines';
import { keysFromWire } from '@shared/low-code/keys';
import { useApi } from '../../api/queries';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { copyText } from '../../ui/toasts';

export function ApiDetails({ item, onClose }: { item: ApiItem; onClose(): void }) {
  const object = useApi('GET objects/:id', { params: { id: item.object } });
  return (
    <Modal opened onClose={onClose} size={860} title={`API details: ${item.name}`}>
      <Remote query={object}>
        {({ keys = {} }) => (
          <Stack gap="sm">
            <Text size="sm" c="dimmed">
              {item.access !== 'public' && (
                <>
                  Set <Code>TOKEN</Code> to an{' '}
                  <Anchor component={Link} to="/admin/tokens" inherit underline="always">
                    API token
                  </Anchor>
                  .{' '}
                </>
              )}
              Set <Code>ID</Code> to a record’s id. The list takes search, orderBy, orderDirection, page, itemsPerPage
              and all.
            </Text>
            {curlLines(item, keysFromWire(keys, 'keys'), location.origin).map(({ method, path, command }) => (
              <div key={method + path}>
                <Group gap="xs" wrap="nowrap">
                  <Badge w={60} color={method === 'GET' ? 'teal' : 'indigo'}>
                    {method}
                  </Badge>
                  <Text size="sm" ff="monospace" flex={1}>
                    {path}
                  </Text>
                  <IconButton label={`Copy ${method} ${path}`} icon={IconCopy} onClick={() => copyText(command)} />
                </Group>
                <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
                  {command}
                </Code>
              </div>
            ))}
          </Stack>
        )}
      </Remote>
    </Modal>
  );
}
