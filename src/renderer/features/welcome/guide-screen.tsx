import { Anchor, Button, Group, Paper, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import { Link } from 'react-router';
import { LINK_FOLDER_PATH } from '@shared/folders/folder';
import { Screen } from '../../ui/screen';
import { BrokerWarnings } from '../broker';

const STEPS = [
  {
    title: 'Set up the definition',
    text: 'The device “demo” is a 38-pin ESP32 with a relay, a button and an analogue sensor. Open its wiring, enter your Wi-Fi name and password, and move a pin if you like. The ESPHome YAML follows as you edit.',
    action: 'Edit the definition',
    to: '/admin/deviceDefinitions?design=demo',
  },
  {
    title: 'Compile and flash',
    text: 'Upload compiles with ESPHome, then writes the board on the USB port that you pick and checks it by MD5. Without ESPHome you can flash a firmware file, and without a board you can pick the simulated one.',
    action: 'Open the device',
    to: '/admin/devices/demo',
  },
  {
    title: 'Control the device',
    text: 'The board signs in to the built-in broker and shows as online. Switch its relay and watch its sensor. With no hardware, Simulate starts a virtual device from the same definition, and Run its firmware a twin with the real code.',
    action: 'Go to its controls',
    to: '/admin/devices/demo',
  },
  {
    title: 'Watch the traffic',
    text: 'Every MQTT message appears under Messages as it passes, newest first.',
    action: 'Show the messages',
    to: '/admin/messages',
  },
];

export default function GuideScreen() {
  return (
    <Screen title="Get started">
      <Stack maw={820} gap="sm">
        <BrokerWarnings />
        <Text c="dimmed" mb={4}>
          Four steps from a bare board to a talking device. All of them work without hardware. If you have ESPHome
          boards already,{' '}
          <Anchor component={Link} inherit underline="always" to={LINK_FOLDER_PATH}>
            link their folder
          </Anchor>
          .
        </Text>
        {STEPS.map(({ title, text, action, to }, at) => (
          <Paper key={title} component="section" withBorder radius={10} p="md">
            <Group align="flex-start">
              <ThemeIcon variant="light" radius="xl" fw={600} fz="sm">
                {at + 1}
              </ThemeIcon>
              <Stack gap={4} flex="1 1 220px">
                <Title order={2}>{title}</Title>
                <Text size="sm" c="dimmed">
                  {text}
                </Text>
              </Stack>
              <Button w={160} variant={at === 0 ? 'filled' : 'default'} component={Link} to={to}>
                {action}
              </Button>
            </Group>
          </Paper>
        ))}
      </Stack>
    </Screen>
  );
}
