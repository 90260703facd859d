import { Button, Container, Group, Paper, SimpleGrid, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconBroadcast, IconCode, IconCpu, IconLockOpen, IconSparkles, IconWifiOff } from '@tabler/icons-react';
import { Link } from 'react-router';
import { Brand } from '../../ui/brand';

const POINTS = [
  [IconCpu, 'ESP32 IoT', 'Draw the wiring, get ESPHome YAML, compile it and flash the board over USB.'],
  [IconBroadcast, 'Real-time messaging', 'An MQTT broker is built in. Watch each device and control it as it talks.'],
  [IconCode, 'Low-code', 'Objects, APIs, pages and tasks come from forms, and stay TypeScript that you can edit.'],
  [
    IconSparkles,
    'AI control panel',
    'Connect a model of your choice. It sees the page you are on, and changes nothing unasked.',
  ],
  [IconWifiOff, 'No network needed', 'Everything runs on this computer, and your data is a folder of plain files.'],
  [IconLockOpen, 'Open source', 'MIT licensed, with no account to open and no service behind it.'],
] as const;

export default function HomePage() {
  useDocumentTitle('Wirebench');
  return (
    <Container size={960} w="100%" py="lg">
      <Group component="header" justify="space-between">
        <Brand size={28} />
        <Button variant="default" component={Link} to="/login">
          Sign in
        </Button>
      </Group>
      <main>
        <Stack align="center" ta="center" py={{ base: 40, sm: 72 }}>
          <Title order={1} fz={{ base: 28, sm: 42 }} lh={1.15} maw={680}>
            From a bare ESP32 to a managed, talking device
          </Title>
          <Text size="lg" c="dimmed" maw={560}>
            One workbench for wiring, firmware, messages and the admin tools around them.
          </Text>
          <Button size="md" fz="md" mt="xs" component={Link} to="/admin">
            Open the workbench
          </Button>
        </Stack>
        <SimpleGrid cols={{ base: 1, xs: 2, sm: 3 }}>
          {POINTS.map(([Picture, title, text]) => (
            <Paper key={title} withBorder radius={10} p="md">
              <ThemeIcon variant="light" mb="xs">
                <Picture size={17} />
              </ThemeIcon>
              <Title order={2} fz="md">
                {title}
              </Title>
              <Text size="sm" c="dimmed" mt={4}>
                {text}
              </Text>
            </Paper>
          ))}
        </SimpleGrid>
      </main>
    </Container>
  );
}
