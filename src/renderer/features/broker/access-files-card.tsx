import { Button, Group, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { BrokerStatus } from '@shared/broker/broker-status';
import { download } from '../../api/client';
import { SectionCard } from '../../ui/section-card';
import { attempt } from '../../ui/toasts';

const FILES = ['mosquitto.passwd', 'mosquitto.acl', 'emqx-users.csv', 'emqx-acl.conf'] as const;

export function AccessFilesCard({ status }: { status: BrokerStatus }) {
  return (
    <SectionCard title="Credentials and access rules for an external broker">
      <Text size="sm" c="dimmed" mb="xs">
        {status.mode === 'embedded' &&
          'Wirebench can run on an existing Mosquitto or EMQX: give its address in the broker settings. '}
        Load these files into that broker, and again after adding a device or rotating a password.
      </Text>
      <Group gap="xs">
        {FILES.map((file) => (
          <Button
            key={file}
            variant="default"
            leftSection={<IconDownload size={14} />}
            onClick={() => attempt(() => download(`GET broker/files/${file}`))}
          >
            {file}
          </Button>
        ))}
      </Group>
    </SectionCard>
  );
}
