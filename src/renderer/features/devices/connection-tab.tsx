import { Button, Group, PasswordInput, Stack, Text, TextInput } from '@mantine/core';
import { isAdopted, type Device } from '@shared/entities/device';
import type { NativeLinkView } from '@shared/links/native-link';
import { SectionCard } from '../../ui/section-card';
import { attempt, copyText } from '../../ui/toasts';
import { useBrokerSummary } from '../broker';
import { rotatePassword } from './device-actions';
import classes from './devices.module.css';
import { NativeLinkCard } from './native-link-card';
import { WireguardCard } from './wireguard-card';

export function ConnectionTab({ device, link }: { device: Device; link?: NativeLinkView }) {
  const card = <NativeLinkCard device={device} link={link} />;
  if (isAdopted(device)) return <div className={classes.charts}>{card}</div>;
  return (
    <div className={classes.charts}>
      {link && card}
      <BrokerSignIn device={device} />
      <WireguardCard device={device} />
      {!link && card}
    </div>
  );
}

function BrokerSignIn({ device }: { device: Device }) {
  const broker = useBrokerSummary().data;
  const { name, mqttPassword = '' } = device;
  return (
    <SectionCard title="Broker sign-in">
      <Stack gap="xs">
        <Text size="sm" c="dimmed">
          These are compiled into its firmware. With them it can read and write under{' '}
          <span className="mono">{name}/</span> only.
        </Text>
        <TextInput readOnly label="Broker" value={broker ? `${broker.host}:${broker.port}` : ''} />
        <TextInput readOnly label="User name" value={name} />
        <PasswordInput
          readOnly
          label="Password"
          value={mqttPassword}
          visibilityToggleButtonProps={{ 'aria-label': 'Show the password', tabIndex: 0 }}
        />
        <Group gap="xs" mt={4}>
          <Button variant="default" onClick={() => copyText(mqttPassword)}>
            Copy password
          </Button>
          <Button variant="default" onClick={() => attempt(() => rotatePassword(device))}>
            Rotate password
          </Button>
        </Group>
      </Stack>
    </SectionCard>
  );
}
