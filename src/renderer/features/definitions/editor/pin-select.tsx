import { Select, Text } from '@mantine/core';
import { componentOf, paramsOf } from '@shared/definitions/catalogue';
import { gpioOfPin } from '@shared/definitions/checks/pin-uses';
import { pinLabel } from '@shared/definitions/design';
import { expanderOptions } from '@shared/definitions/expanders';
import { nameOf } from '@shared/definitions/part';
import { isExpanderPin, isSameWire } from '@shared/definitions/wires';
import { canEdit, isUsable, pinOptions, rewired } from '@shared/definitions/wiring';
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
  const wire = paramsOf(part, design.chip)[param];
  const offered = new Map(
    expanderOptions(design, part, param).map((option) => [
      `P${option.pin.number} of ${nameOf(option.expander)}`,
      option,
    ]),
  );
  const onExpander = isExpanderPin(wire) ? [...offered].find(([, { pin }]) => isSameWire(pin, wire))?.[0] : undefined;
  const isElsewhere = need.isOpaque || wire !== undefined || !isEditable;

  return (
    <Select
      label={need.label === 'PIN' ? 'Pin' : `${need.label} pin`}
      inputWrapperOrder={['label', 'input', 'description']}
      description={!isEditable && !part.origin && 'Set in the hand-written YAML'}
      placeholder={isElsewhere ? 'Set in the file' : 'Not wired'}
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
      data={[
        ...[...gpios].map((each) => ({
          value: String(each),
          label: pinLabel(design, each),
          disabled: !byGpio.has(each) || !isUsable(byGpio.get(each)!),
        })),
        ...[...offered].map(([label, { fault }]) => ({ value: label, label, disabled: fault !== undefined })),
      ].sort((a, b) => Number(a.disabled) - Number(b.disabled))}
      value={gpio === undefined ? (onExpander ?? null) : String(gpio)}
      onFocus={(event) => event.currentTarget.select()}
      onChange={(value) =>
        changeParts(
          rewired(design, index, param, value === null ? undefined : (offered.get(value)?.pin ?? Number(value))),
        )
      }
      renderOption={({ option }) => {
        const { fault, takenBy } = byGpio.get(Number(option.value)) ?? {};
        const note = takenBy ? `Used by ${takenBy}` : fault?.message.replace(/^\S+ /, '').replace(/[:;,.].*/, '');
        return (
          <>
            <span className="mono" style={{ flex: 'none' }}>
              {option.label}
            </span>
            <Text span size="xs" c="dimmed" truncate>
              {note ?? offered.get(option.value)?.fault?.replace(`${option.value} is `, '')}
            </Text>
          </>
        );
      }}
    />
  );
}
