import { Stack, Text } from '@mantine/core';
import type { TwinManifest } from '@shared/twins/twin';
import classes from './twins.module.css';

export function StandIns({ manifest: { standIns, skippedActions, topicPrefix } }: { manifest: TwinManifest }) {
  return (
    <Stack gap="xs">
      <ul className={classes.chips} aria-label="Stand-ins">
        {standIns.map(({ component, name }, at) => (
          <li key={at}>
            <span className="mono">{component}</span> {name}
          </li>
        ))}
      </ul>
      <Text size="xs" c="dimmed">
        These and the chip's pins are stood in for. All else is the real firmware.
        {skippedActions.length > 0 && ` Only the real driver has ${skippedActions.join(', ')}: here it does nothing.`}
        {topicPrefix === null && ' It has no MQTT, so it does not come online.'}
      </Text>
    </Stack>
  );
}
