import { Button, Group, Text } from '@mantine/core';
import { IconCopy, IconDownload } from '@tabler/icons-react';
import type { BrokerStatus } from '@shared/broker/broker-status';
import { download } from '../../api/client';
import { plural } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { SectionCard } from '../../ui/section-card';
import { attempt, copyText } from '../../ui/toasts';

function notesOn({
  mode,
  url,
  host,
  addresses,
  listensOn = '',
  tlsPort,
  allowAnonymous,
  retainedMessages,
}: BrokerStatus) {
  if (mode === 'external')
    return [`Wirebench connects to ${url}`, 'Its own log says who is connected and who was refused'];
  const others = addresses.filter((address) => address !== host);
  return [
    addresses.length === 0 && 'This computer is on no network',
    /^(127\.|localhost$|::1$)/.test(listensOn) && `It listens on ${listensOn} only, so boards cannot reach it`,
    others.length > 0 && `This computer is also ${others.join(', ')}`,
    tlsPort ? `TLS on port ${tlsPort}` : 'TLS is off',
    allowAnonymous ? 'Anonymous clients are allowed' : 'Every client must sign in',
    plural(retainedMessages, 'retained message'),
  ].filter(Boolean);
}

export function AddressCard({ status }: { status: BrokerStatus }) {
  const address = `${status.host}:${status.port}`;
  const certificate = status.tlsPort && (
    <Button
      size="compact-sm"
      variant="default"
      leftSection={<IconDownload size={14} />}
      onClick={() => attempt(() => download('GET broker/authority.crt'))}
    >
      CA certificate
    </Button>
  );
  return (
    <SectionCard title="Address for boards" aside={certificate}>
      <Group gap="xs" wrap="nowrap">
        <Text ff="monospace" size="xl" fw={600} style={{ overflowWrap: 'anywhere' }}>
          {address}
        </Text>
        <IconButton label="Copy the address" icon={IconCopy} onClick={() => copyText(address)} />
      </Group>
      <Text size="sm" c="dimmed" mt={4}>
        {notesOn(status).join('. ')}.
      </Text>
    </SectionCard>
  );
}
