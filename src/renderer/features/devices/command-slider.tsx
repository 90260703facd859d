import { Group, NumberInput, Slider, Text } from '@mantine/core';
import { useDraft } from './use-draft';

interface Props {
  label: string;
  /** Off where a readout just above already names it. */
  showLabel?: boolean;
  value: number;
  min: number;
  max: number;
  step: number;
  send(value: number): unknown;
}

/** A slider, and a box for a value that a slider is too coarse to hit. */
export function CommandSlider({ label, showLabel = true, value: reported, min, max, step, send }: Props) {
  const { value, drag, release } = useDraft<number | string>(reported);
  function commit(chosen: number | string) {
    release();
    if (chosen !== '') send(Number(chosen));
  }
  return (
    <div>
      {showLabel && (
        <Text size="xs" c="dimmed">
          {label}
        </Text>
      )}
      <Group gap="sm" wrap="nowrap">
        <Slider
          flex={1}
          size="sm"
          thumbLabel={label}
          min={min}
          max={max}
          step={step}
          value={Number(value)}
          onChange={drag}
          onChangeEnd={commit}
        />
        <NumberInput
          size="xs"
          w={68}
          hideControls
          aria-label={`${label}: type a value and press Enter`}
          value={value}
          onChange={(typed) => typed !== value && drag(typed)}
          onBlur={release}
          onKeyDown={({ key }) => key === 'Enter' && commit(value)}
        />
      </Group>
    </div>
  );
}
