import { Button, Select, Switch } from '@mantine/core';
import { capitalise } from '@shared/entities/description';
import type { SubsystemAction } from '@shared/devices/subsystem';
import { numberOf } from '@shared/fleet/payload';
import { CommandSlider } from './command-slider';
import { LightControl } from './light-control';

interface Props {
  action: SubsystemAction;
  /** What the device last reported. A control shows this, not what was asked for. */
  reported?: string;
  send(value?: unknown): Promise<void>;
}

export function ActionControl({ action: { name, description, control, payload, monitor }, reported, send }: Props) {
  switch (control.kind) {
    case 'button':
      return (
        <Button variant="default" title={description} onClick={() => send()}>
          {capitalise(name.replaceAll('_', ' '))}
        </Button>
      );
    case 'switch':
      return (
        <Switch label={description} checked={reported === control.on} onChange={({ target }) => send(target.checked)} />
      );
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
    case 'select': {
      const chosen = control.options.find((option) => option.toLowerCase() === reported?.toLowerCase());
      return (
        <Select
          size="xs"
          label={description}
          data={control.options}
          value={chosen ?? null}
          onChange={(option) => option && send(option)}
        />
      );
    }
    case 'light':
      return <LightControl effects={control.effects} reported={reported} send={send} />;
  }
}
