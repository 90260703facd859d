import { Text } from '@mantine/core';
import type { MouseEvent } from 'react';
import { useNavigate } from 'react-router';
import type { FleetOverview } from '@shared/devices/device-state';
import { devicePath } from '@shared/devices/paths';
import { SectionCard } from '../../../ui/section-card';
import classes from '../devices.module.css';
import { PRESENCE_LOOK } from '../presence-look';

/** Up to this many devices are shown with their names. */
const NAMED = 60;

/** Every device at a glance. The links are plain ones with one handler, since there may be thousands. */
export function FleetMap({ devices }: { devices: FleetOverview['devices'] }) {
  const navigate = useNavigate();
  const named = devices.length <= NAMED;
  function open(event: MouseEvent) {
    const link = (event.target as Element).closest('a');
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    void navigate(link.pathname);
  }
  const legend = !named && devices.some(({ simulated }) => simulated) && (
    <Text size="xs" c="dimmed">
      Round ones are simulated
    </Text>
  );
  return (
    <SectionCard title="Devices" aside={legend}>
      <div className={classes.map} data-named={named || undefined} onClick={open}>
        {devices.map(({ name, presence, simulated, battery }) => {
          const level = battery?.percent === undefined ? '' : `, battery ${battery.percent}%`;
          const title = `${name}: ${presence}${level}${simulated ? ', simulated' : ''}`;
          return (
            <a
              key={name}
              href={devicePath(name)}
              title={title}
              aria-label={named ? undefined : title}
              tabIndex={named ? undefined : -1}
            >
              <i
                data-simulated={simulated || undefined}
                style={{ background: `var(--mantine-color-${PRESENCE_LOOK[presence].color}-5)` }}
              />
              {named && name}
              {named && <small>{simulated ? `${presence}, simulated` : presence}</small>}
            </a>
          );
        })}
      </div>
    </SectionCard>
  );
}
