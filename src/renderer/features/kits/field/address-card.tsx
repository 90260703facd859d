import { Anchor, Badge, Button, Code, Group, List, SegmentedControl, Stack, Text } from '@mantine/core';
import { IconCopy, IconRefresh } from '@tabler/icons-react';
import { useState } from 'react';
import { Link } from 'react-router';
import { addressText } from '@shared/broker/broker-status';
import { addressSteps, SYSTEMS, type System } from '@shared/kits/address-steps';
import { type ExpectedAddress, type FieldStatus } from '@shared/kits/kit';
import { sitePath } from '@shared/sites/paths';
import { someNames } from '@shared/text/name-lists';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { IconButton } from '../../../ui/icon-button';
import { SectionCard } from '../../../ui/section-card';
import { attempt, copyText } from '../../../ui/toasts';
import { useBrokerSummary } from '../../broker';

const SYSTEM_CHOICES = Object.entries(SYSTEMS).map(([value, label]) => ({ value, label }));

const lookAgain = () => Promise.all([refresh('kits/field'), refresh('broker')]);

async function moveBrokerTo(port: number): Promise<void> {
  await api('POST kits/field/port', { body: { port } });
  await lookAgain();
}

/** Where the kit's firmware looks for the broker, and how to be there. */
export function AddressCard({ address, status }: { address: ExpectedAddress; status: FieldStatus }) {
  const { host, port, held, earlier, devices, site } = address;
  const broker = useBrokerSummary().data;
  const [system, setSystem] = useState((status.platform in SYSTEMS ? status.platform : 'linux') as System);
  const [showsSteps, showSteps] = useState<boolean>();
  const steps = addressSteps(system, address, system === status.platform ? status.networkInterface : undefined);
  const isOpen = showsSteps ?? (!held && !earlier && !site);

  const wrongPort = broker && broker.port !== port;
  const listensElsewhere = broker?.listensOn && !['0.0.0.0', '::', host].includes(broker.listensOn);
  const isThere = held && broker?.running && !wrongPort && !listensElsewhere;
  const aside = (
    <Group gap={4}>
      <Badge color={isThere ? 'teal' : 'orange'}>{isThere ? 'The broker is there' : 'The broker is not there'}</Badge>
      <IconButton label="Check again" icon={IconRefresh} onClick={lookAgain} />
    </Group>
  );
  return (
    <SectionCard title={earlier ? 'Broker address of previous firmware' : 'Broker address'} aside={aside}>
      <Stack gap="xs" fz="sm">
        <div>
          <Text ff="monospace" size="xl" fw={600} style={{ overflowWrap: 'anywhere' }}>
            {addressText(address)}
          </Text>
          <Text inherit c="dimmed">
            The {earlier && 'previous '}firmware of {someNames(devices)} looks for the broker here.{' '}
            {held
              ? 'This computer has that address.'
              : `This computer is ${broker?.addresses.join(', ') || 'on no network'}.`}{' '}
            Flashing and the serial monitor work either way.{' '}
            <Anchor
              inherit
              component="button"
              underline="always"
              aria-expanded={isOpen}
              onClick={() => showSteps(!isOpen)}
            >
              {isOpen ? 'Hide the steps' : 'Show the steps'}
            </Anchor>
          </Text>
        </div>
        {site && !held && (
          <Text inherit>
            It is the broker of{' '}
            <Anchor component={Link} to={sitePath(site)} inherit underline="always">
              {site}
            </Anchor>
            . Do not take the address while another computer there has it. The site's page can point its boards here.
          </Text>
        )}
        {wrongPort && (
          <Group gap="xs">
            The broker is on port {broker.port}.
            {broker.mode === 'embedded' && (
              <Button variant="default" onClick={() => attempt(() => moveBrokerTo(port))}>
                Use port {port}
              </Button>
            )}
          </Group>
        )}
        {(broker?.problem || listensElsewhere) && (
          <Text inherit>
            {broker.problem ?? `The broker listens on ${broker.listensOn} only.`}{' '}
            <Anchor component={Link} to="/admin/broker" inherit underline="always">
              Open the Broker page
            </Anchor>
          </Text>
        )}
        {isOpen && (
          <>
            <SegmentedControl
              size="xs"
              w="fit-content"
              aria-label="System"
              data={SYSTEM_CHOICES}
              value={system}
              onChange={(value) => setSystem(value as System)}
            />
            <List type="ordered" size="sm" spacing="xs" pr="md" styles={{ itemWrapper: { display: 'block' } }}>
              {steps.map(({ text, commands = [] }) => (
                <List.Item key={text}>
                  {text}
                  {commands.map((command) => (
                    <Group key={command} gap={4} mt={2} wrap="nowrap">
                      <Code style={{ overflowWrap: 'anywhere' }}>{command}</Code>
                      <IconButton
                        label="Copy the command"
                        icon={IconCopy}
                        size="sm"
                        onClick={() => copyText(command)}
                      />
                    </Group>
                  ))}
                </List.Item>
              ))}
            </List>
          </>
        )}
      </Stack>
    </SectionCard>
  );
}
