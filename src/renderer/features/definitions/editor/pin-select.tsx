import { Select, Text } from '@mantine/core';
import { componentOf } from '@shared/devices/catalogue';
import { gpioOfPin } from '@shared/devices/checks/pin-uses';
import { pinLabel } from '@shared/devices/design';
import { canEdit, isUsable, pinOptions, rewired } from '@shared/devices/wiring';
import { useEditor } from './editor-store';

/** Wires one pin of a part from the keyboard. Pins that cannot do the job are listed last, with the reason. */
export function PinSelect({ index, param }: { index: number; param: string }) {
  const { design, problems, changeParts } = useEditor((state) => state);
  const part = design.parts[index]!;
  const need = componentOf(part).pins[param]!;
  const gpio = gpioOfPin(design, part, param);
  const isEditable = canEdit(design, part, param);
  const options = pinOptions(design, part, param).sort(
    (a, b) => Number(isUsable(b)) - Number(isUsable(a)) || a.gpio - b.gpio,
  );
  const byGpio = new Map(options.map((option) => [option.gpio, option]));
  const gpios = new Set([...byGpio.keys(), ...(gpio === undefined ? [] : [gpio])]);

  return (
    <Select
      label={`${need.label} pin`}
      inputWrapperOrder={['label', 'input', 'description']}
      description={!isEditable && !part.origin && 'Set in the hand-written YAML'}
      placeholder={isEditable ? 'Not wired' : 'Set in the file'}
      classNames={{ input: 'mono' }}
      comboboxProps={{ width: 300, position: 'bottom-end' }}
      searchable
      autoSelectOnBlur={false}
      selectFirstOptionOnChange
      allowDeselect={false}
      clearable={need.optional}
      disabled={!isEditable}
      error={problems.some(
        (problem) => problem.part === index && problem.param === param && problem.severity === 'error',
      )}
      data={[...gpios].map((each) => ({
        value: String(each),
        label: pinLabel(design, each),
        disabled: !byGpio.has(each) || !isUsable(byGpio.get(each)!),
      }))}
      value={gpio === undefined ? null : String(gpio)}
      onFocus={(event) => event.currentTarget.select()}
      onChange={(value) => changeParts(rewired(design, index, param, value === null ? undefined : Number(value)))}
      renderOption={({ option }) => {
        const { fault, takenBy } = byGpio.get(Number(option.value)) ?? {};
        const note = takenBy ? `Used by ${takenBy}` : fault?.message.replace(/^\S+ /, '').replace(/[:;,.].*/, '');
        return (
          <>
            <span className="mono" style={{ flex: 'none' }}>
              {option.label}
            </span>
            <Text span size="xs" c="dimmed" truncate>
              {note}
            </Text>
          </>
        );
      }}
    />
  );
}
