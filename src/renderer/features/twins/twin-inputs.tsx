import { Button, Group, Switch, Text, TextInput } from '@mantine/core';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { messageOf } from '@shared/api/errors';
import { textOfInput } from '@shared/twins/input-value';
import type { InputValue, TwinInput, TwinView } from '@shared/twins/twin';
import { attempt } from '../../ui/toasts';
import { setInput } from '../simulations';
import classes from './twins.module.css';

/** A click is quicker than a usual debounce. */
const SHORTEST_PRESS_MS = 120;
const PLACEHOLDERS: Partial<Record<TwinInput['kind'], string>> = { tag: '74-10-37-94', clock: 'As this computer' };

interface Props {
  device: string;
  input: TwinInput;
}

/** Keeps an input on for as long as it is held, by pointer or by key. */
export function PressButton({ device, input: { endpoint, name }, isOnCanvas }: Props & { isOnCanvas?: boolean }) {
  const pressedAt = useRef<number>(undefined);
  function press() {
    if (pressedAt.current !== undefined) return;
    pressedAt.current = performance.now();
    void attempt(() => setInput(device, endpoint, true));
  }
  function release() {
    if (pressedAt.current === undefined) return;
    const rest = SHORTEST_PRESS_MS - (performance.now() - pressedAt.current);
    pressedAt.current = undefined;
    void attempt(() => setInput(device, endpoint, false, rest));
  }
  // A button that goes while it is held, as when its press crashes the firmware, gets no event.
  const releaseOnLeaving = useEffectEvent(release);
  useEffect(() => () => releaseOnLeaving(), []);
  return (
    <Button
      variant="default"
      size="compact-xs"
      flex="none"
      // A part on the canvas is itself a button, so there it is for the pointer alone. The list has one for keys.
      component={(isOnCanvas ? 'span' : 'button') as 'button'}
      className={isOnCanvas ? 'nodrag nopan' : undefined}
      style={{ pointerEvents: 'all' }}
      aria-label={isOnCanvas ? undefined : `Press ${name}`}
      onPointerDown={({ currentTarget, pointerId }) => {
        currentTarget.setPointerCapture(pointerId);
        press();
      }}
      onKeyDown={({ key }) => (key === ' ' || key === 'Enter') && press()}
      // On the canvas, a click would select the part.
      onClick={(event) => event.stopPropagation()}
      onLostPointerCapture={release}
      onKeyUp={release}
      onBlur={release}
    >
      Press
    </Button>
  );
}

/** What is typed is sent on Enter or on leaving, and stays in the field if it is refused. */
function TypedInput({ device, input: { endpoint, name, kind, unit }, value }: Props & { value: InputValue }) {
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const [sent, setSent] = useState<{ text: string; over: InputValue }>();
  async function send(text = typed) {
    if (text === undefined) return;
    try {
      await setInput(device, endpoint, text);
      setSent({ text, over: value });
      setTyped((now) => (now === text ? undefined : now));
    } catch (failure) {
      setError(messageOf(failure).replace(endpoint, 'It'));
    }
  }
  if (sent && sent.over !== value) setSent(undefined);
  return (
    <Group gap={6} wrap="nowrap" align="flex-start">
      {kind === 'tag' && value !== '' && (
        <Button variant="default" size="xs" px={8} onClick={() => send('')}>
          Take away
        </Button>
      )}
      <TextInput
        size="xs"
        w={132}
        aria-label={name}
        autoComplete="off"
        inputMode={kind === 'number' ? 'decimal' : undefined}
        placeholder={PLACEHOLDERS[kind]}
        rightSection={unit && <span className={classes.unit}>{unit}</span>}
        rightSectionWidth={unit ? 12 + 6 * unit.length : undefined}
        error={error}
        value={typed ?? sent?.text ?? textOfInput(value)}
        onChange={({ currentTarget }) => {
          setTyped(currentTarget.value);
          setError(undefined);
        }}
        onBlur={() => void send()}
        onKeyDown={({ key }) => key === 'Enter' && void send()}
      />
    </Group>
  );
}

export function TwinInputs({ device, twin: { manifest, inputs } }: { device: string; twin: TwinView }) {
  if (!manifest?.inputs.length) {
    return (
      <Text size="sm" c="dimmed">
        {manifest ? 'This firmware reads no pin and no sensor.' : 'Inputs appear once the firmware has started.'}
      </Text>
    );
  }
  return (
    <ul className={classes.rows} aria-label="Inputs">
      {manifest.inputs.map((input) => (
        <li key={input.endpoint}>
          <span title={input.endpoint}>{input.name}</span>
          {input.kind === 'binary' ? (
            <Group gap="xs" wrap="nowrap">
              <PressButton device={device} input={input} />
              <Switch
                size="xs"
                color="grape"
                aria-label={`Hold ${input.name}`}
                checked={inputs[input.endpoint] === true}
                onChange={({ target }) => attempt(() => setInput(device, input.endpoint, target.checked))}
              />
            </Group>
          ) : (
            <TypedInput device={device} input={input} value={inputs[input.endpoint] ?? null} />
          )}
        </li>
      ))}
    </ul>
  );
}
