import { Button, Group, Menu, Switch, Text } from '@mantine/core';
import type { DeviceView } from '@shared/devices/device-state';
import { pressableInputs, type Faults, type Simulation } from '@shared/simulations/simulation';
import { titleOfEndpoint } from '@shared/links/mqtt-topics';
import { api } from '../../../api/client';
import { SimulationFrame } from '../../../ui/simulation-frame';
import { attempt } from '../../../ui/toasts';
import { simulate, stopSimulating } from '../../simulations';

const FAULTS: [keyof Faults, string][] = [
  ['flatBattery', 'Flat battery'],
  ['missedKeepAlives', 'Miss keep-alives'],
  ['droppedOff', 'Drop off'],
];

export function SimulationBar({
  name,
  simulation: { faults, problem },
  state,
}: {
  name: string;
  simulation: Simulation;
  state: DeviceView;
}) {
  const button = (label: string, work: () => Promise<void>) => (
    <Button variant="default" size="compact-sm" onClick={() => attempt(work)}>
      {label}
    </Button>
  );
  const inputs = pressableInputs(state.subsystems);
  return (
    <SimulationFrame>
      <Group justify="space-between" gap="xs">
        <Text size="sm">
          {problem
            ? `The virtual device cannot connect: ${problem}`
            : 'A virtual device stands in. Its readings are made up.'}
        </Text>
        <Group gap="xs">
          {FAULTS.map(([fault, label]) => (
            <Switch
              key={fault}
              size="xs"
              color="grape"
              mr={8}
              styles={{ label: { paddingInlineStart: 6 } }}
              label={label}
              checked={faults[fault]}
              onChange={({ target }) =>
                attempt(() => simulate(name, { faults: { ...faults, [fault]: target.checked } }))
              }
            />
          ))}
          {inputs.length > 0 && (
            <Menu>
              <Menu.Target>
                <Button variant="default" size="compact-sm">
                  Press…
                </Button>
              </Menu.Target>
              <Menu.Dropdown>
                {inputs.map(({ endpoint }) => (
                  <Menu.Item
                    key={endpoint}
                    onClick={() =>
                      attempt(() =>
                        api('POST devices/:id/simulation/press', { params: { id: name }, body: { endpoint } }),
                      )
                    }
                  >
                    {titleOfEndpoint(endpoint)}
                  </Menu.Item>
                ))}
              </Menu.Dropdown>
            </Menu>
          )}
          {state.presence === 'asleep' && !faults.droppedOff && button('Wake', () => simulate(name))}
          {state.firmware === 'outdated' && button('Load changes', () => simulate(name, { restart: true }))}
          {button('Stop', () => stopSimulating(name))}
        </Group>
      </Group>
    </SimulationFrame>
  );
}
