import { Anchor, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ListedDevice } from '@shared/fleet/device-state';
import { sitePath } from '@shared/fleet/site-status';
import { OnlyFor } from '../../ui/only-for';
import { TagList } from '../../ui/tag-list';
import { definitionEditorPath } from '../definitions';
import { BatteryLevel } from './battery-level';
import classes from './devices.module.css';
import { FirmwareVersion } from './firmware-version';
import { LastKeepAlive } from './last-keep-alive';

/** A device's main facts: in a row on its page, in a column on its card. */
export function DeviceFacts({ device, stacked }: { device: ListedDevice & { ip?: string }; stacked?: boolean }) {
  const facts: [string, ReactNode][] = [
    [
      'Definition',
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
      </OnlyFor>,
    ],
    ['Last keep alive', <LastKeepAlive key="age" time={device.lastKeepAlive} />],
    ['Battery', <BatteryLevel key="battery" {...device} />],
    ['Firmware', <FirmwareVersion key="version" {...device} />],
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
