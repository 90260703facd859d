import { Anchor, Button, Checkbox, Group, Text } from '@mantine/core';
import { useState } from 'react';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { chipsOf, firmwareLabel, type Firmware } from '@shared/entities/firmware';
import { flashMessages } from '@shared/flasher/flash-error';
import { SIMULATED_PREFIX } from '@shared/flasher/simulated-board';
import { type FlashRequest } from '@shared/flasher/station-contract';
import { useApi } from '../../../api/queries';
import { attempt } from '../../../ui/toasts';
import { openWifi } from '../../firmware';
import { DriverHint } from '../ports/driver-hint';
import { PortPicker, usePortPicker } from '../ports/port-picker';
import { plugInSimulatedBoard } from '../station/station-client';
import { Stage } from './stage';

export type PortChoice = Pick<FlashRequest, 'port' | 'eraseAll' | 'backup' | 'mac'>;

interface Props {
  firmware: Firmware;
  previous?: PortChoice;
  onSelect(choice: PortChoice): void;
}

export function PortStage({ firmware, previous, onSelect }: Props) {
  const boards = useApi('GET simulatedboards').data;
  const [eraseAll, setEraseAll] = useState(previous?.eraseAll ?? false);
  const [backup, setBackup] = useState(previous?.backup ?? false);

  const chips = CHIP_FAMILIES.filter((chip) => chipsOf(firmware).includes(chip));
  const fitting = boards?.filter(({ chip }) => chips.includes(chip)).map(({ id }) => SIMULATED_PREFIX + id);
  const forRealBoards = firmware.source !== 'sample';
  const picker = usePortPicker({ withReal: forRealBoards, simulated: fitting, previous: previous?.port });
  const { pick, withChosen, isReady } = picker;

  const select = () => withChosen((port) => onSelect({ port, eraseAll, backup }));
  const buttons = (
    <>
      <Button variant="default" disabled={!isReady} onClick={() => attempt(() => withChosen(openWifi))}>
        Only set Wi-Fi
      </Button>
      <Button disabled={!isReady} onClick={() => attempt(select)}>
        Select
      </Button>
    </>
  );

  return (
    <Stage step={2} title="Upload" buttons={buttons}>
      <Text size="sm">{flashMessages.choosePort}</Text>
      <PortPicker picker={picker}>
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
      </PortPicker>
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
