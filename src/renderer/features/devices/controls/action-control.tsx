import { Select, Switch } from '@mantine/core';
import type { SubsystemAction } from '@shared/definitions/subsystem';
import { numberOf } from '@shared/links/payload';
import { optionLike } from '@shared/profile/controls';
import { ArgumentsControl } from './arguments-control';
import { CommandSlider } from './command-slider';
import { LightControl } from './light-control';
import { TypedControl } from './typed-control';

interface Props {
  action: SubsystemAction;
  /** What the device last reported. A control shows this, not what was asked for. */
  reported?: string;
  /** A readout beside it already names it. */
  bare?: boolean;
  send(value?: unknown): Promise<unknown>;
}

const INPUT_TYPES = { date: 'date', time: 'time', datetime: 'datetime-local' } as const;

/** The input of an action that takes a value. */
export function ActionControl({ action: { description, control, payload, monitor }, reported, bare, send }: Props) {
  const labelled = bare ? { 'aria-label': description } : { label: description };
  switch (control.kind) {
    case 'switch':
      return <Switch {...labelled} checked={reported === control.on} onChange={({ target }) => send(target.checked)} />;
    case 'slider':
      return (
        <CommandSlider
          {...control}
          showLabel={!monitor}
          label={description}
          value={numberOf(reported) ?? numberOf(payload.value) ?? control.min}
          send={send}
        />
      );
    case 'select':
      return (
        <Select
          {...labelled}
          size="xs"
          data={[...new Set(control.options)]}
          allowDeselect={false}
          value={(reported && optionLike(control.options, reported)) ?? null}
          onChange={(option) => option !== null && send(option)}
        />
      );
    case 'text':
      return <TypedControl label={description} type={control.secret ? 'password' : 'text'} {...{ reported, send }} />;
    case 'moment':
      return <TypedControl label={description} type={INPUT_TYPES[control.parts]} {...{ reported, send }} />;
    case 'arguments':
      return <ArgumentsControl label={description} fields={control.fields} send={send} />;
    case 'light':
      return <LightControl control={control} reported={reported} send={send} />;
    default:
      return null;
  }
}
