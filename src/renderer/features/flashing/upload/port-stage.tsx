import { Anchor, Button, Checkbox, Group, Radio, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { chipsOf, firmwareLabel, type Firmware } from '@shared/entities/firmware';
import { flashMessages } from '@shared/flasher/flash-error';
import { SIMULATED_PREFIX } from '@shared/flasher/simulated-board';
import { isBusy, type FlashRequest } from '@shared/flasher/station-contract';
import { desktop } from '../../../api/desktop';
import { useApi } from '../../../api/queries';
import { attempt } from '../../../ui/toasts';
import { openWifi } from '../../firmware';
import { DriverHint } from '../ports/driver-hint';
import { PortName } from '../ports/port-name';
import { Problem } from '../../../ui/problem';
import { plugInSimulatedBoard, useLivePorts } from '../station/station-client';
import { hasWebSerial, requestWebSerialPort } from '../station/web-serial';
import { Stage } from './stage';

export type PortChoice = Pick<FlashRequest, 'port' | 'eraseAll' | 'backup' | 'mac'>;

/** Stands for the port that the browser will ask for. */
const ASK_BROWSER = 'ask';

interface Props {
  firmware: Firmware;
  previous?: PortChoice;
  onSelect(choice: PortChoice): void;
}

export function PortStage({ firmware, previous, onSelect }: Props) {
  const { ports, jobs, problem } = useLivePorts();
  const boards = useApi('GET simulatedboards').data;
  const [picked, pick] = useState(previous?.port);
  const [eraseAll, setEraseAll] = useState(previous?.eraseAll ?? false);
  const [backup, setBackup] = useState(previous?.backup ?? false);

  const chips = CHIP_FAMILIES.filter((chip) => chipsOf(firmware).includes(chip));
  const fitting = boards?.filter(({ chip }) => chips.includes(chip)).map(({ id }) => SIMULATED_PREFIX + id);
  const forRealBoards = firmware.source !== 'sample';
  const real = forRealBoards ? (ports?.filter(({ simulated }) => !simulated) ?? []) : [];
  const simulated = ports?.filter(({ path }) => fitting?.includes(path)) ?? [];
  const canAsk = forRealBoards && !desktop && hasWebSerial;
  const isFree = (path: string) => !isBusy(jobs.find(({ port }) => port === path));
  const paths = [
    ...real.map(({ path }) => path),
    ...(canAsk ? [ASK_BROWSER] : []),
    ...simulated.map(({ path }) => path),
  ];
  const chosen = [picked, ...paths].find((path) => path && paths.includes(path) && isFree(path));

  async function withChosen(act: (port: string) => void) {
    const port = chosen === ASK_BROWSER ? await requestWebSerialPort() : chosen;
    if (port) {
      pick(port);
      act(port);
    }
  }
  const radioFor = (port: (typeof real)[number]) => (
    <Radio
      key={port.path}
      size="xs"
      value={port.path}
      disabled={!isFree(port.path)}
      label={<PortName port={port} />}
      styles={CENTRED}
    />
  );
  const select = () => withChosen((port) => onSelect({ port, eraseAll, backup }));
  const buttons = (
    <>
      <Button variant="default" disabled={!chosen || !ports} onClick={() => attempt(() => withChosen(openWifi))}>
        Only set Wi-Fi
      </Button>
      <Button disabled={!chosen || !ports} onClick={() => attempt(select)}>
        Select
      </Button>
    </>
  );

  return (
    <Stage step={2} title="Upload" buttons={buttons}>
      <Text size="sm">{flashMessages.choosePort}</Text>
      {forRealBoards && !desktop && !hasWebSerial && (
        <Problem
          message={flashMessages.needsChromium}
          hint="The page must also be on localhost or HTTPS. The desktop app needs neither."
        />
      )}
      {problem && <Problem color="orange" message={problem} />}
      <Radio.Group aria-label="Port" value={chosen ?? null} onChange={pick}>
        <Stack gap={8} p="xs" bd="var(--hairline)" bdrs="sm" mah={170} style={{ overflowY: 'auto' }}>
          {real.map(radioFor)}
          {canAsk && (
            <Radio
              size="xs"
              value={ASK_BROWSER}
              label={
                <Text span size="sm" fw={500}>
                  A USB port, picked in the browser
                </Text>
              }
              styles={CENTRED}
            />
          )}
          {forRealBoards && desktop && real.length === 0 && (
            <Text size="sm" c="dimmed">
              {ports ? 'No USB board yet. It appears here as you plug it in.' : 'Looking for ports'}
            </Text>
          )}
          {simulated.map(radioFor)}
          {fitting?.length === 0 && (
            <Anchor
              size="sm"
              ta="left"
              component="button"
              onClick={() => attempt(async () => pick(await plugInSimulatedBoard(chips[0]!)))}
            >
              Plug in a simulated {chips[0]} board
            </Anchor>
          )}
        </Stack>
      </Radio.Group>
      <Group gap="md" style={{ rowGap: 6 }}>
        <Checkbox
          size="xs"
          label="Back up the board first"
          checked={backup}
          onChange={(event) => setBackup(event.target.checked)}
        />
        <Checkbox
          size="xs"
          label="Erase the whole flash"
          checked={eraseAll}
          onChange={(event) => setEraseAll(event.target.checked)}
        />
      </Group>
      <Text size="xs" c="dimmed">
        Firmware: {firmwareLabel(firmware)}
        {forRealBoards && `, for ${chips.join(', ')}`}
      </Text>
      {forRealBoards && <DriverHint />}
    </Stage>
  );
}

const CENTRED = { body: { alignItems: 'center' } };
