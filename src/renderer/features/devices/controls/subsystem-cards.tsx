import { Text } from '@mantine/core';
import type { Subsystem } from '@shared/definitions/subsystem';
import type { MonitorValue } from '@shared/devices/device-state';
import { SectionCard } from '../../../ui/section-card';
import classes from '../devices.module.css';
import { SubsystemPanel } from './subsystem-panel';

interface Props {
  device: string;
  subsystems: Subsystem[];
  values: Record<string, MonitorValue>;
}

const ROWS_IN_A_CARD = 6;

/** One value, and at most what sets it. */
const fitsInRow = ({ isPart, monitors, actions, type }: Subsystem) =>
  !isPart &&
  monitors.length <= 1 &&
  type !== 'light' &&
  actions[0]?.control.kind !== 'arguments' &&
  actions.filter(({ name }) => name !== 'toggle').length <= 1;

/** A card for each part or larger entity, and shared ones for the rest. */
export function SubsystemCards({ device, subsystems, values }: Props) {
  const rows = subsystems.filter(fitsInRow);
  const isControl = ({ actions }: Subsystem) => actions.length > 0;
  const lists = Object.entries({
    Controls: rows.filter(isControl),
    Readings: rows.filter((row) => !isControl(row)),
  }).flatMap(([title, all]) => {
    const count = Math.ceil(all.length / ROWS_IN_A_CARD);
    const size = Math.ceil(all.length / count);
    return Array.from({ length: count }, (_, at) => ({
      title: at > 0 ? `More ${title.toLowerCase()}${at > 1 ? ` (${at})` : ''}` : title,
      listed: all.slice(at * size, (at + 1) * size),
    }));
  });
  const card = (subsystem: Subsystem) => {
    const { name, label = name, type, deviceClass = type } = subsystem;
    const aside = deviceClass !== label.toLowerCase() && (
      <Text size="xs" c="dimmed">
        {deviceClass.replaceAll('_', ' ')}
      </Text>
    );
    return (
      <SectionCard key={name} title={label} aside={aside}>
        <SubsystemPanel device={device} subsystem={subsystem} values={values} />
      </SectionCard>
    );
  };
  const own = subsystems.filter((subsystem) => !rows.includes(subsystem));
  return (
    <div className={classes.cards}>
      {own.filter(({ isPart, type }) => isPart && type !== 'keep_alive').map(card)}
      {lists.map(({ title, listed }) => (
        <SectionCard key={title} title={title} flush>
          {listed.map((subsystem) => (
            <div key={subsystem.name} role="group" aria-label={subsystem.label} className={classes.row}>
              <SubsystemPanel inList device={device} subsystem={subsystem} values={values} />
            </div>
          ))}
        </SectionCard>
      ))}
      {own.filter(({ isPart }) => !isPart).map(card)}
      {own.filter(({ type }) => type === 'keep_alive').map(card)}
    </div>
  );
}
