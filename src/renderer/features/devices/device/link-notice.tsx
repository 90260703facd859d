import { Alert, Button, Group, Text } from '@mantine/core';
import { IconPlugConnectedX } from '@tabler/icons-react';
import type { DeviceView } from '@shared/devices/device-state';
import { api } from '../../../api/client';
import { confirm } from '../../../ui/confirm';
import { OnlyFor } from '../../../ui/only-for';
import { useUrlParams } from '../../../ui/url-params';
import { changeDevice } from '../device-actions';

/** Why a device is not reached, with what an admin can do about it. */
export function LinkNotice({ name, state }: { name: string; state: DeviceView }) {
  const [, changeParams] = useUrlParams();
  const problem = state.native?.problem;
  const message = state.linkProblem ?? problem?.message;
  if (!message) return null;
  const change = (body: { acceptMac?: string; allowAddress?: string }) =>
    changeDevice(name, api('POST devices/:id/native-link', { params: { id: name }, body }));

  async function accept(mac: string) {
    const note = `The board ${mac} then gets its commands and updates, and adds to its history.`;
    if (await confirm({ title: `Is this the new board of ${name}?`, note, confirm: 'Accept the board' }))
      await change({ acceptMac: mac });
  }

  return (
    <Alert color="orange" py="xs" icon={<IconPlugConnectedX size={18} />}>
      <Group justify="space-between" gap="xs">
        <Text size="sm" flex="1 1 240px" style={{ overflowWrap: 'anywhere' }}>
          {message}
        </Text>
        {problem && (
          <OnlyFor access="admin">
            <Group gap="xs">
              {problem.code === 'other_board' && (
                <Button size="xs" onClick={() => accept(problem.mac!)}>
                  Accept this board
                </Button>
              )}
              {problem.address ? (
                <Button size="xs" onClick={() => change({ allowAddress: problem.address })}>
                  Allow this address
                </Button>
              ) : (
                problem.code !== 'no_address' && (
                  <Button size="xs" variant="default" onClick={() => change({})}>
                    Try now
                  </Button>
                )
              )}
              <Button size="xs" variant="default" onClick={() => changeParams({ tab: 'connection', edit: 'link' })}>
                Change address or key
              </Button>
            </Group>
          </OnlyFor>
        )}
      </Group>
    </Alert>
  );
}
