import { Text } from '@mantine/core';
import type { TwinView } from '@shared/twins/twin';
import { outputSignal } from './signals';
import classes from './twins.module.css';

export function TwinOutputs({ twin: { manifest, outputs } }: { twin: TwinView }) {
  if (!manifest?.outputs.length) {
    return (
      <Text size="sm" c="dimmed">
        {manifest ? 'This firmware drives no pin.' : 'Outputs appear once the firmware has started.'}
      </Text>
    );
  }
  return (
    <ul className={classes.rows} aria-label="Outputs">
      {manifest.outputs.map((output) => {
        const { text, isActive, colours } = outputSignal(output, outputs[output.endpoint]);
        return (
          <li key={output.endpoint}>
            <span>
              {output.name} {output.gpio !== undefined && <span className={classes.unit}>GPIO{output.gpio}</span>}
            </span>
            {colours && (
              <span className={classes.leds} aria-hidden>
                {colours.map((colour, at) => (
                  <i key={at} style={{ background: colour }} />
                ))}
              </span>
            )}
            <span className={classes.value} data-active={isActive || undefined}>
              {text}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
