import { Button, Group, PasswordInput, Stack, Text, TextInput } from '@mantine/core';
import { isAdopted, type Device } from '@shared/entities/device';
import type { DeviceView } from '@shared/devices/device-state';
import { SectionCard } from '../../../ui/section-card';
import { attempt, copyText } from '../../../ui/toasts';
import { useBrokerSummary } from '../../broker';
import { rotatePassword } from '../device-actions';
import classes from '../devices.module.css';
import { NativeLinkCard } from './native-link-card';
import { WireguardCard } from './wireguard-card';

export function ConnectionTab({ device, state }: { device: Device; state: DeviceView }) {
  const { native: link, keepsIdentity } = state;
  const card = <NativeLinkCard device={device} link={link} />;
  if (isAdopted(device)) return <div className={classes.charts}>{card}</div>;
  return (
    <div className={classes.charts}>
      {link && card}
      <BrokerSignIn device={device} keepsIdentity={keepsIdentity} />
      <WireguardCard device={device} />
      {!link && card}
    </div>
  );
}

function BrokerSignIn({ device, keepsIdentity }: { device: Device; keepsIdentity: boolean }) {
  const broker = useBrokerSummary().data;
  const { name, mqttPassword = '' } = device;
  return (
    <SectionCard title="Broker sign-in">
      <Stack gap="xs">
        <Text size="sm" c="dimmed">
          {keepsIdentity
            ? 'These are for its simulations. Its board signs in as its own file says.'
            : 'These are compiled into its firmware.'}{' '}
          With them a client can read and write under <span className="mono">{name}/</span> only.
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
