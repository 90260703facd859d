import { Button, Group, Stack, Text } from '@mantine/core';
import { Link } from 'react-router';
import { SectionCard } from '../../ui/section-card';

const STEPS = [
  {
    text: 'Draw the wiring and enter your Wi-Fi. The ESPHome YAML follows as you edit.',
    action: 'Edit the definition',
    to: '/admin/deviceDefinitions?design=demo',
  },
  {
    text: 'Upload compiles it and writes a board. It also takes a firmware file, and a simulated board.',
    action: 'Open the device',
    to: '/admin/devices/demo',
  },
  { text: 'Switch its relay and watch its sensor.', action: 'Go to its controls', to: '/admin/devices/demo' },
  { text: 'See every MQTT message as it passes.', action: 'Show the messages', to: '/admin/messages' },
];

export function DemoSteps() {
  return (
    <SectionCard title="Then step by step, with the device “demo”">
      <Stack gap={8}>
        {STEPS.map(({ text, action, to }, at) => (
          <Group key={action} gap="xs">
            <Text size="sm" flex="1 1 220px">
              {at + 1}. {text}
            </Text>
            <Button w={160} variant="default" component={Link} to={to}>
              {action}
            </Button>
          </Group>
        ))}
      </Stack>
    </SectionCard>
  );
}
