import { Button, Group, PasswordInput } from '@mantine/core';
import { useState } from 'react';
import type { SubsystemAction } from '@shared/definitions/subsystem';
import { capitalise } from '@shared/text/capitalise';

export const isButton = ({ control }: SubsystemAction) => control.kind === 'button' || control.kind === 'code';

interface Props {
  actions: SubsystemAction[];
  /** Tells them from the buttons of the same name beside them. */
  of?: string;
  send(action: SubsystemAction, value?: unknown): unknown;
}

/** A subsystem's buttons, and the code that an alarm panel's need. */
export function ActionButtons({ actions, of, send }: Props) {
  const [code, setCode] = useState('');
  function press(action: SubsystemAction) {
    send(action, action.control.kind === 'code' && code ? code : undefined);
    setCode('');
  }
  return (
    <Group gap="xs">
      {actions.some(({ control }) => control.kind === 'code' && control.required) && (
        <PasswordInput
          size="xs"
          w="100%"
          aria-label={`Code for ${of}`}
          placeholder="Code"
          autoComplete="off"
          value={code}
          onChange={({ target }) => setCode(target.value)}
        />
      )}
      {actions.map((action) => {
        const text = capitalise(action.name.replaceAll('_', ' '));
        return (
          <Button
            key={action.name}
            variant="default"
            title={action.description}
            aria-label={of && `${text} ${of}`}
            onClick={() => press(action)}
          >
            {text}
          </Button>
        );
      })}
    </Group>
  );
}
