import { Checkbox, Group, MultiSelect, Select, Stack } from '@mantine/core';
import { firmwareLabel } from '@shared/entities/firmware';
import { useList } from '../../../api/queries';
import { useCan } from '../../../api/use-can';
import { useBatch } from './batch';
import { NamingOptions } from './naming-options';

const OWN_BUILD = 'own';
const NEW_DEVICE = 'new';

const SWITCHES = {
  asPluggedIn: 'Flash boards as they are plugged in',
  check: 'Then check each device on MQTT',
  runChecks: "And run its definition's checks",
  backup: 'Back up first',
  eraseAll: 'Erase the whole flash',
} as const;

export function BatchOptions({ devices }: { devices: string[] }) {
  const batch = useBatch();
  const mayAdd = useCan('editDevices');
  const library = useList('firmwares', { all: true }).data?.items ?? [];
  // A build holds one device's name and password, so it is no firmware for many boards. Nor is an image with no stamp.
  const shared = library.filter(({ device, source }) => !device && source !== 'backup' && source !== 'image');
  return (
    <Stack gap="sm">
      <Group gap="sm" align="flex-start">
        <Select
          label="Firmware"
          flex="0 1 280px"
          allowDeselect={false}
          value={batch.namesBoards ? NEW_DEVICE : (batch.firmware ?? OWN_BUILD)}
          data={[
            { value: OWN_BUILD, label: "Each device's own build" },
            ...(mayAdd ? [{ value: NEW_DEVICE, label: 'A new device for each board' }] : []),
            ...shared.map((firmware) => ({ value: firmware.id, label: firmwareLabel(firmware) })),
          ]}
          onChange={(value) =>
            useBatch.setState({
              namesBoards: value === NEW_DEVICE,
              firmware: shared.find(({ id }) => id === value)?.id,
            })
          }
        />
        {!batch.namesBoards && (
          <MultiSelect
            label="Devices to hand out"
            placeholder={batch.waiting.length > 0 ? undefined : 'Given in order to the ports that have none'}
            flex="1 1 280px"
            searchable
            hidePickedOptions
            limit={100}
            data={devices}
            value={batch.waiting}
            onChange={(waiting) => useBatch.setState({ waiting })}
          />
        )}
      </Group>
      {batch.namesBoards && <NamingOptions devices={devices} />}
      <Group gap="lg" style={{ rowGap: 8 }}>
        {(Object.keys(SWITCHES) as (keyof typeof SWITCHES)[]).map((name) => (
          <Checkbox
            key={name}
            size="xs"
            label={SWITCHES[name]}
            disabled={name === 'runChecks' && !batch.check}
            checked={batch[name]}
            onChange={(event) => useBatch.setState({ [name]: event.target.checked })}
          />
        ))}
      </Group>
    </Stack>
  );
}
