import type { Chip } from '../chips';
import { written } from '../esphome/building';
import { isMapping, itemsIn, type Field } from '../esphome/field';
import type { Params } from '../part';
import { idOf, type PartBuilder } from '../part-builder';
import type { SubsystemMonitor } from '../subsystem';
import { lineOf } from './calibration';

/** What can be set for each reading of one of our own sensors, under ESPHome's keys. */
export const READING: Field = {
  kind: 'group',
  key: '',
  keys: [
    { kind: 'list', key: 'filters', item: { kind: 'entry', key: '', registry: 'sensor.filter' } },
    { kind: 'text', key: 'unit_of_measurement' },
    { kind: 'integer', key: 'accuracy_decimals' },
  ],
};

/** By the monitor's name. */
export const readingSettingsOf = (params: Params) => (params.readings ?? {}) as Record<string, Params | undefined>;

/** A reading's key in its entry. The entry's own has none. */
export const keyOfReading = (name: string) => (name === 'value' ? '' : name);

export const isReading = ({ entityKind, reading }: SubsystemMonitor) =>
  entityKind === 'sensor' && reading.kind === 'number';

export const writtenReading = (settings: Params, chip: Chip) => written(READING, settings, chip) as Params;

/** Adds the user's settings to what a part has built. Their filters come after the part's own, such as its scale. */
export function applyReadingSettings({ assembly, part, params, subsystem, chip }: PartBuilder): void {
  if (!params.readings) return;
  const entries = itemsIn(assembly.sections.sensor).filter(isMapping);
  const entities = entries.flatMap((entry) => [entry, ...Object.values(entry).filter(isMapping)]);
  for (const monitor of subsystem.monitors.filter(isReading)) {
    const settings = readingSettingsOf(params)[monitor.name];
    const entity = entities.findLast(({ id }) => id === idOf(part, keyOfReading(monitor.name)));
    if (!settings || !entity || monitor.reading.kind !== 'number') continue;
    const { filters, ...others } = writtenReading(settings, chip);
    Object.assign(entity, others, filters && { filters: [...itemsIn(entity.filters), ...itemsIn(filters)] });

    const { unit, decimals, typical } = monitor.reading;
    const { slope, offset } = lineOf(itemsIn(settings.filters)) ?? { slope: 1, offset: 0 };
    monitor.reading = {
      kind: 'number',
      unit: (settings.unit_of_measurement as string | undefined) ?? unit,
      decimals: Math.max(0, Number(settings.accuracy_decimals ?? decimals) || 0),
      typical: typical?.map((end) => end * slope + offset).sort((a, b) => a - b) as typeof typical,
    };
  }
}
