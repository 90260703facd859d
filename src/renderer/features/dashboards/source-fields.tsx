import { Group, Select } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import type { Subsystem } from '@shared/definitions/subsystem';
import type { Tile, TileSource } from '@shared/entities/dashboard';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { isCharted } from '@shared/profile/readings';
import { useApi } from '../../api/queries';
import { IconButton } from '../../ui/icon-button';
import { describeMonitors } from '../telemetry';

interface Choice extends Omit<TileSource, 'device'> {
  label: string;
}

interface Props {
  kind: Tile['kind'];
  source: TileSource;
  /** Its place among several. */
  number?: number;
  onChange(source: TileSource): void;
  onRemove(): void;
}

const keyOf = ({ endpoint, field, subsystem }: Omit<TileSource, 'device'>) =>
  JSON.stringify([endpoint, field, subsystem]);

function choicesOf(kind: Tile['kind'], subsystems: Subsystem[]): Choice[] {
  if (kind === 'control')
    return subsystems
      .filter(({ actions }) => actions.length > 0)
      .map(({ name, label = name }) => ({ label, subsystem: name }));
  return describeMonitors(subsystems).flatMap(({ monitor, title }) => {
    const { endpoint, field, reading } = monitor;
    const fits = {
      value: true,
      gauge: reading.kind === 'number',
      chart: isCharted(monitor) || endpoint === DEVICE_ENDPOINTS.keepalive,
    }[kind];
    return fits ? { label: title, endpoint, field } : [];
  });
}

/** A device, and those of its readings or controls that suit the kind of tile. */
export function SourceFields({ kind, source, number, onChange, onRemove }: Props) {
  const { device } = source;
  const devices = useApi('GET devices', { query: { all: true, orderBy: 'name', orderDirection: 'asc' } });
  const state = useApi('GET devices/:id/state', { params: { id: device || undefined } });
  const choices = new Map(choicesOf(kind, state.data?.subsystems ?? []).map((choice) => [keyOf(choice), choice]));
  const numbered = (label: string) => (number ? `${label} ${number}` : label);
  const shared = { searchable: true, required: true, allowDeselect: false, flex: 1, miw: 0 };
  return (
    <Group align="flex-start" gap="xs" wrap="nowrap">
      <Select
        {...shared}
        label={numbered('Device')}
        limit={100}
        data={devices.data?.items.map(({ name }) => name)}
        nothingFoundMessage={devices.isPending ? 'Loading…' : 'No such device'}
        error={(devices.error ?? state.error)?.message}
        value={device || null}
        onChange={(chosen) => onChange({ ...source, device: chosen ?? '' })}
      />
      <Select
        {...shared}
        // What was typed or chosen for other choices must not stay on show.
        key={`${kind} ${device} ${state.isSuccess}`}
        label={numbered(kind === 'control' ? 'Control' : 'Reading')}
        disabled={!device || state.isPending}
        data={Array.from(choices, ([value, { label }]) => ({ value, label }))}
        nothingFoundMessage={`Nothing for a ${kind}`}
        value={choices.has(keyOf(source)) ? keyOf(source) : null}
        onChange={(key) => {
          const { endpoint, field, subsystem } = choices.get(key ?? '') ?? {};
          onChange({ device, endpoint, field, subsystem });
        }}
      />
      {number && <IconButton label={`Remove line ${number}`} icon={IconX} mt={26} onClick={onRemove} />}
    </Group>
  );
}
