import { Group, Slider, Text } from '@mantine/core';
import { NumberInput } from '../../../form/number-input';
import { toastError } from '../../../ui/toasts';
import { useDraft } from './use-draft';

interface Props {
  label: string;
  /** Off where a readout just above already names it. */
  showLabel?: boolean;
  value: number;
  min: number;
  max: number;
  step: number;
  boxOnly?: boolean;
  send(value: number): unknown;
}

/** A slider, and a box for a value that a slider is too coarse to hit. */
export function CommandSlider({ label, showLabel = true, value: reported, min, max, step, boxOnly, send }: Props) {
  const { value, drag, release } = useDraft<unknown>(reported);
  function commit(chosen: unknown) {
    release();
    if (typeof chosen === 'number') send(chosen);
    else if (chosen !== '') toastError(`“${String(chosen)}” is not a number such as 12.5`, 'Not sent');
  }
  return (
    <div>
      {showLabel && (
        <Text size="xs" c="dimmed">
          {label}
        </Text>
      )}
      <Group gap="sm" wrap="nowrap">
        {!boxOnly && (
          <Slider
            flex={1}
            size="sm"
            thumbLabel={label}
            min={min}
            max={max}
            step={step}
            value={typeof value === 'number' ? value : reported}
            onChange={drag}
            onChangeEnd={commit}
          />
        )}
        <NumberInput
          size="xs"
          w={boxOnly ? '100%' : 68}
          aria-label={`${label}: type a value and press Enter`}
          value={value}
          onChange={(typed) => drag(typed ?? '')}
          onBlur={release}
          onKeyDown={({ key }) => key === 'Enter' && commit(value)}
        />
      </Group>
    </div>
  );
}
