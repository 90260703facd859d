import { Anchor, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { isAdopted, noFileYet } from '@shared/entities/device';
import type { DeviceView, ListedDevice } from '@shared/devices/device-state';
import { sitePath } from '@shared/sites/paths';
import { capitalise } from '@shared/text/capitalise';
import { Age } from '../../ui/age';
import { formatBytes } from '../../ui/format';
import { OnlyFor } from '../../ui/only-for';
import { TagList } from '../../ui/tag-list';
import { definitionEditorPath } from '../definitions';
import { BatteryLevel } from './battery-level';
import classes from './devices.module.css';
import { FirmwareVersion } from './firmware-version';
import { LastKeepAlive } from './last-keep-alive';

interface Props {
  device: ListedDevice & Pick<DeviceView, 'ip' | 'native'> & Partial<Pick<DeviceView, 'health'>>;
  stacked?: boolean;
}

const LINK_STATES = {
  connecting: 'Connecting',
  connected: 'Connected',
  standby: 'On standby',
  disconnected: 'Not connected',
};

export const NoFile = ({ name }: { name: string }) => (
  <Text span inherit c="dimmed" title={noFileYet(name)}>
    No file yet
  </Text>
);

/** A device's main facts: in a row on its page, in a column on its card. */
export function DeviceFacts({ device, stacked }: Props) {
  const { board, state, encrypted } = device.native ?? {};
  const { signal, startedAt, freeMemory, resetReason } = device.health ?? {};
  const facts: [string, ReactNode][] = [
    [
      'Definition',
      isAdopted(device) ? (
        <NoFile key="none" name={device.name} />
      ) : (
        <OnlyFor access="admin" key="link" otherwise={device.deviceDefinition}>
          <Anchor
            component={Link}
            inherit
            to={definitionEditorPath(device.deviceDefinition)}
            title="Open its editor"
            onClick={(event) => event.stopPropagation()}
          >
            {device.deviceDefinition}
          </Anchor>
        </OnlyFor>
      ),
    ],
    ['Last keep alive', (!board || device.lastKeepAlive) && <LastKeepAlive key="age" time={device.lastKeepAlive} />],
    ['Battery', (!board || device.battery) && <BatteryLevel key="battery" {...device} />],
    ['Firmware', <FirmwareVersion key="version" {...device} />],
    ['Signal', signal !== undefined && `${signal} dBm`],
    [
      'Uptime',
      startedAt && ['online', 'late'].includes(device.presence) && <Age key="up" time={startedAt} suffix="" />,
    ],
    ['Free memory', freeMemory !== undefined && formatBytes(freeMemory)],
    ['Last reset', resetReason && capitalise(resetReason)],
    [
      'Site',
      device.site && (
        <Anchor component={Link} inherit to={sitePath(device.site)} onClick={(event) => event.stopPropagation()}>
          {device.site}
        </Anchor>
      ),
    ],
    // A card's height is fixed, and its alerts come below these.
    ['Location', !stacked && device.location],
    ['Tags', !stacked && Boolean(device.tags?.length) && <TagList tags={device.tags} wrap />],
    ['Machine', device.machineName],
    ['Address', !stacked && (device.ip ?? device.staticAddress?.address)],
    ['Native API', state && LINK_STATES[state] + (state === 'connected' && encrypted ? ', encrypted' : '')],
    ['Hostname', board?.name],
    ['MAC', board?.mac],
    ['Model', board?.model],
    ['ESPHome', board?.esphome],
    ['Compiled', board?.compiled],
  ];
  return (
    <dl className={classes.facts} data-stacked={stacked || undefined}>
      {facts.map(
        ([label, value]) =>
          value && (
            <div key={label}>
              <Text component="dt" size="xs" c="dimmed">
                {label}
              </Text>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
