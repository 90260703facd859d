import { Button, Checkbox, Paper, SimpleGrid, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import { IconCpu, IconFolderSymlink, IconUsb, type Icon } from '@tabler/icons-react';
import { Suspense, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { codeOf, messageOf } from '@shared/api/errors';
import { api } from '../../api/client';
import { desktop } from '../../api/desktop';
import { useList } from '../../api/queries';
import { useGuidePreference } from '../../ui/guide-preference';
import { Screen } from '../../ui/screen';
import { attempt, toast, toastError } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';
import { BrokerWarnings } from '../broker';
import { FirstBoardDialog } from '../flashing';
import { LinkDialog } from '../folders';
import { simulate } from '../simulations';
import { DemoSteps } from './demo-steps';

const DEMO = 'demo';

/** Its twin, or where none can be built its virtual device. */
async function runDemo(): Promise<void> {
  if ((await api('GET devices/:id/simulation', { params: { id: DEMO } })).running) return;
  try {
    await simulate(DEMO, { engine: 'firmware' });
  } catch (error) {
    if (codeOf(error) !== 'twins_unavailable') throw error;
    await simulate(DEMO);
    toast('A virtual device stands in', 'Its real firmware cannot run on this computer yet.', messageOf(error));
  }
}

function Way({
  icon: Picture,
  title,
  text,
  children,
}: {
  icon: Icon;
  title: string;
  text: string;
  children: ReactNode;
}) {
  return (
    <Paper component="section" aria-label={title} withBorder radius={10} p="md">
      <Stack gap="xs" h="100%" align="start">
        <ThemeIcon variant="light" size="lg">
          <Picture size={20} />
        </ThemeIcon>
        <Title order={2}>{title}</Title>
        <Text size="sm" c="dimmed" flex={1}>
          {text}
        </Text>
        {children}
      </Stack>
    </Paper>
  );
}

export default function GuideScreen() {
  const navigate = useNavigate();
  const { showsAtStart } = useGuidePreference();
  const [isOnUsb, setOnUsb] = useState(false);
  const [folder, setFolder] = useState<string>();
  const hasDemo = useList('devices', { search: `name:${DEMO}` }).data?.total !== 0;
  const demo = useSubmit({
    mutationFn: runDemo,
    onSuccess: () => navigate(`/admin/devices/${DEMO}`),
    onError: (error) => toastError(error),
  });
  const chooseFolder = async () => setFolder(desktop ? ((await desktop.chooseFolder()) ?? undefined) : '');

  const showAtStart = (
    <Checkbox
      size="xs"
      label="Show at the start"
      checked={showsAtStart}
      onChange={({ target }) => useGuidePreference.setState({ showsAtStart: target.checked })}
    />
  );
  return (
    <Screen title="Get started" actions={showAtStart}>
      <Stack maw={960}>
        <BrokerWarnings />
        <SimpleGrid type="container" cols={{ base: 1, '640px': 3 }}>
          <Way
            icon={IconUsb}
            title="A board on USB"
            text="Plug in an ESP32 or an ESP8266, and give it your Wi-Fi. Wirebench finds out its chip, builds firmware for it and flashes it."
          >
            <Button onClick={() => setOnUsb(true)}>Set up the board</Button>
          </Way>
          <Way
            icon={IconFolderSymlink}
            title="An ESPHome folder"
            text="Each of your configurations becomes a device, and Wirebench connects to the boards as they are. Nothing is flashed, and no file is changed."
          >
            <Button onClick={() => attempt(chooseFolder)}>Link the folder</Button>
          </Way>
          <Way
            icon={IconCpu}
            title="No hardware"
            text={
              hasDemo
                ? 'Run a simulated ESP32 with a relay, a button and a sensor. With ESPHome and a C++ compiler, it runs the real firmware.'
                : 'The device “demo” is gone, but any device runs without its board. Open one, and choose Run its firmware or Simulate.'
            }
          >
            <Button loading={demo.isPending} onClick={() => (hasDemo ? demo.mutate() : navigate('/admin/devices'))}>
              {hasDemo ? 'Run the demo' : 'Show the devices'}
            </Button>
          </Way>
        </SimpleGrid>
        {hasDemo && <DemoSteps />}
      </Stack>
      <Suspense>
        {isOnUsb && <FirstBoardDialog onClose={() => setOnUsb(false)} />}
        {folder !== undefined && <LinkDialog chosen={folder} onClose={() => setFolder(undefined)} />}
      </Suspense>
    </Screen>
  );
}
