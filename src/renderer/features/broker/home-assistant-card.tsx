import { Badge, Button, Checkbox, Code, Group, Modal, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useState } from 'react';
import type { MosquittoSetUp } from '@shared/broker/home-assistant';
import type { BrokerStatus } from '@shared/broker/broker-status';
import { api, saveFile } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { confirm } from '../../ui/confirm';
import { Remote } from '../../ui/remote';
import { SectionCard } from '../../ui/section-card';
import { attempt } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';

function SetUpDialog({ setUp, onClose }: { setUp: MosquittoSetUp; onClose(): void }) {
  const { files, port, username, password } = setUp;
  const buttons = (...names: string[]) => (
    <Group gap="xs">
      {[...names, 'wirebench-ca.crt']
        .filter((name) => name in files)
        .map((name) => (
          <Button
            key={name}
            variant="default"
            leftSection={<IconDownload size={14} />}
            onClick={() => saveFile(name, new Blob([files[name]!]))}
          >
            {name}
          </Button>
        ))}
    </Group>
  );
  return (
    <Modal opened centered size="lg" closeOnClickOutside={false} onClose={onClose} title="Save the files now">
      <Stack gap="xs">
        <Text size="sm" c="dimmed">
          They hold passwords that are not shown again.
        </Text>
        <Text size="sm">
          <b>If Home Assistant has a Mosquitto,</b> add this to its configuration, as in <Code>conf.d</Code>, and
          restart it.
          {'wirebench-ca.crt' in files && " Put the certificate's whole path in the line bridge_cafile."}
        </Text>
        {buttons('wirebench-bridge.conf')}
        <Text size="sm" mt="sm">
          <b>If it has none,</b> save these in one folder and run <Code>mosquitto -c mosquitto.conf</Code> there.
        </Text>
        {buttons('mosquitto.conf', 'mosquitto.passwd')}
        <Text size="sm">Then give Home Assistant's MQTT integration that computer's address, and this:</Text>
        <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {`Port       ${port}\nUser name  ${username}\nPassword   ${password}`}
        </Code>
      </Stack>
    </Modal>
  );
}

export function HomeAssistantCard({ status }: { status: BrokerStatus }) {
  const query = useApi('GET broker/home-assistant', { refetchInterval: 5000 });
  const [tls, setTls] = useState(true);
  const [setUp, setSetUp] = useState<MosquittoSetUp>();
  const { isSetUp, isConnected } = query.data ?? {};
  async function make() {
    const note = 'The bridge gets a new password, and is refused until Mosquitto has the new files.';
    if (isSetUp && !(await confirm({ title: 'Make the files again?', note, confirm: 'Make them' }))) return;
    setSetUp(await api('POST broker/home-assistant', { body: { tls: tls && status.tlsPort !== undefined } }));
    await refresh('broker');
  }
  const making = useSubmit({ mutationFn: async () => attempt(make) });
  const badge = isSetUp && (
    <Badge variant="dot" color={isConnected ? 'teal' : 'gray'}>
      {isConnected ? 'Bridge connected' : 'Bridge not connected'}
    </Badge>
  );
  return (
    <SectionCard title="Home Assistant" aside={badge}>
      <Remote query={query}>
        {({ entities }) => (
          <>
            <Text size="sm" c="dimmed" mb="xs">
              Home Assistant needs MQTT 5, so it connects to a Mosquitto that is bridged to this broker.{' '}
              {entities > 0
                ? `Entities that boards have announced: ${entities}.`
                : `No board has announced its entities. Tick "Home Assistant discovery" in a definition's MQTT part, and update its devices.`}
            </Text>
            <Group>
              <Button variant="default" loading={making.isPending} onClick={() => making.mutate()}>
                Make a Mosquitto set-up
              </Button>
              {status.tlsPort !== undefined && (
                <Checkbox label="Bridge over TLS" checked={tls} onChange={({ target }) => setTls(target.checked)} />
              )}
            </Group>
          </>
        )}
      </Remote>
      {setUp && <SetUpDialog setUp={setUp} onClose={() => setSetUp(undefined)} />}
    </SectionCard>
  );
}
