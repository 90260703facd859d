import { Anchor, Text } from '@mantine/core';
import { Fragment } from 'react';
import { DRIVERS } from '@shared/flasher/adapters';

export function DriverHint() {
  return (
    <Text size="xs" c="dimmed">
      Board not listed? Use a cable that carries data, and install the driver:{' '}
      {DRIVERS.map(({ name, url }, at) => (
        <Fragment key={name}>
          {at > 0 && ', '}
          <Anchor inherit underline="always" href={url} target="_blank" rel="noreferrer">
            {name}
          </Anchor>
        </Fragment>
      ))}
      .{/Linux/.test(navigator.userAgent) && ' On Linux, your user must be in the dialout group.'}
    </Text>
  );
}
