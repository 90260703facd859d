import { Button, Code, Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { describeSchema } from '@shared/entities/describe';
import { wireguardPeerSchema, type Device } from '@shared/entities/device';
import { api } from '../../../api/client';
import { refresh, useApi } from '../../../api/queries';
import { RecordForm } from '../../../form/record-form';
import { confirm } from '../../../ui/confirm';
import { SectionCard } from '../../../ui/section-card';
import { attempt, copyText } from '../../../ui/toasts';

export function WireguardCard({ device: { name, wgConfig } }: { device: Device }) {
  const [editing, setEditing] = useState(false);
  const peerEntry = useApi('GET devices/:id/wireguard', { params: { id: name } }).data?.peerEntry;

  async function remove() {
    if (!(await confirm({ title: `Remove the tunnel of ${name}?`, note: 'Its keys are lost.', confirm: 'Remove' })))
      return;
    await api('POST devices/:id', { params: { id: name }, body: { wgConfig: null } });
    await refresh(`devices/${name}`);
  }

  return (
    <SectionCard title="WireGuard">
      {editing ? (
        <RecordForm
          inDialog
          mode="add"
          keptBy={['tab']}
          submitLabel="Generate keys"
          schema={describeSchema(wireguardPeerSchema)}
          initial={wgConfig ?? { peerPort: 51820 }}
          save={(values) =>
            api('POST devices/:id/wireguard', { params: { id: name }, form: values }).then(() =>
              refresh(`devices/${name}`),
            )
          }
          onCancel={() => setEditing(false)}
          onSaved={() => setEditing(false)}
        />
      ) : (
        <Stack gap="xs">
          <Text size="sm" c="dimmed">
            {wgConfig
              ? `The tunnel is in the device's YAML. Add this to the WireGuard configuration of ${wgConfig.peerEndpoint}:`
              : 'A tunnel lets a device in the field reach your server. Its keys are generated on this computer.'}
          </Text>
          {peerEntry && (
            <Code block tabIndex={0}>
              {peerEntry}
            </Code>
          )}
          <Group gap="xs" mt={4}>
            {peerEntry && (
              <Button variant="default" onClick={() => copyText(peerEntry)}>
                Copy peer entry
              </Button>
            )}
            <Button variant="default" onClick={() => setEditing(true)}>
              {wgConfig ? 'New keys' : 'Set up a tunnel'}
            </Button>
            {wgConfig && (
              <Button variant="default" onClick={() => attempt(remove)}>
                Remove
              </Button>
            )}
          </Group>
        </Stack>
      )}
    </SectionCard>
  );
}
