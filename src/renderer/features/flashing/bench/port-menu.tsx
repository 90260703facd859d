import { ActionIcon, Menu, Text } from '@mantine/core';
import {
  IconArchive,
  IconDots,
  IconEraser,
  IconPlugOff,
  IconSquare,
  IconSquareCheck,
  IconTerminal2,
} from '@tabler/icons-react';
import { Link } from 'react-router';
import { BOARD_FAULT_NAMES, BOARD_FAULTS, type BoardFault } from '@shared/flasher/board-faults';
import { SIMULATED_PREFIX } from '@shared/flasher/simulated-board';
import { api } from '../../../api/client';
import { refresh, useApi } from '../../../api/queries';
import { confirm } from '../../../ui/confirm';
import { attempt } from '../../../ui/toasts';
import { lookForPorts, runJob } from '../station/station-client';
import { changePortState } from './batch';

export function PortMenu({ port, busy }: { port: string; busy: boolean }) {
  const board = useApi('GET simulatedboards').data?.find(({ id }) => SIMULATED_PREFIX + id === port);
  const change = (sent: Promise<unknown>) =>
    attempt(() => sent.then(() => Promise.all([refresh('simulatedboards'), lookForPorts()])));
  function toggle(fault: BoardFault) {
    const faults = BOARD_FAULT_NAMES.filter((name) => board!.faults.includes(name) !== (name === fault));
    return change(api('POST simulatedboards/:id', { params: { id: board!.id }, body: { faults } }));
  }
  function run(type: 'back-up' | 'erase') {
    changePortState(port, { problem: undefined });
    return runJob({ type, port });
  }
  async function erase() {
    const note = 'Its firmware, passwords and stored values go. Back it up first if you may want them again.';
    if (await confirm({ title: `Erase the board on ${port}?`, note, confirm: 'Erase' })) await run('erase');
  }
  return (
    <Menu onOpen={() => refresh('simulatedboards')}>
      <Menu.Target>
        <ActionIcon aria-label={`More for ${port}`}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown maw="calc(100vw - 24px)">
        <Menu.Item
          leftSection={<IconArchive size={16} />}
          disabled={busy}
          onClick={() => attempt(() => run('back-up'))}
        >
          Back up its flash
        </Menu.Item>
        <Menu.Item leftSection={<IconEraser size={16} />} disabled={busy} onClick={() => attempt(erase)}>
          Erase its flash
        </Menu.Item>
        <Menu.Item
          leftSection={<IconTerminal2 size={16} />}
          component={Link}
          to={`/admin/monitor?${new URLSearchParams({ port })}`}
        >
          Open the monitor
        </Menu.Item>
        {board && (
          <>
            <Menu.Item
              leftSection={<IconPlugOff size={16} />}
              onClick={() => change(api('POST simulatedboards/:id/delete', { params: { id: board.id } }))}
            >
              Unplug
            </Menu.Item>
            <Menu.Label>Simulated faults</Menu.Label>
            {BOARD_FAULT_NAMES.map((fault) => {
              const isOn = board.faults.includes(fault);
              const Box = isOn ? IconSquareCheck : IconSquare;
              return (
                <Menu.Item
                  key={fault}
                  closeMenuOnClick={false}
                  leftSection={<Box size={16} role="img" aria-label={isOn ? 'On' : 'Off'} />}
                  onClick={() => toggle(fault)}
                >
                  <Text size="sm">{BOARD_FAULTS[fault]}</Text>
                </Menu.Item>
              );
            })}
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
