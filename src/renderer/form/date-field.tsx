import { TextInput, VisuallyHidden } from '@mantine/core';
import { IconCalendar } from '@tabler/icons-react';
import { useRef, useState } from 'react';
import { parseDay } from '@shared/text/day-text';
import { messageOf } from '@shared/api/errors';
import { IconButton } from '../ui/icon-button';
import { useInputProps, type FieldProps } from './form-context';

function read(text: string): { day?: string; refusal?: string } {
  try {
    return text.trim() === '' ? {} : { day: parseDay(text) };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}

/** Typed as text, since the browser's own field drops a day that is half typed. The calendar is the browser's. */
export function DateField(props: FieldProps) {
  const { label, value, onChange, locked } = props;
  const input = useInputProps(props);
  const calendar = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const text = typed ?? (value == null ? '' : String(value));
  const { day = '', refusal } = read(text);
  function type(next: string) {
    setTyped(next);
    onChange(read(next).day ?? (next.trim() || undefined));
  }
  const picker = (
    <>
      <VisuallyHidden bottom={0} aria-hidden>
        <input
          ref={calendar}
          type="date"
          tabIndex={-1}
          value={day}
          onChange={({ target }) => onChange(target.value || undefined)}
        />
      </VisuallyHidden>
      <IconButton label={`Calendar for ${label}`} icon={IconCalendar} onClick={() => calendar.current?.showPicker()} />
    </>
  );
  return (
    <TextInput
      {...input}
      autoComplete="off"
      placeholder={locked ? undefined : 'YYYY-MM-DD'}
      error={(typed === undefined && refusal) || input.error}
      value={text}
      onChange={(event) => type(event.currentTarget.value)}
      onBlur={() => setTyped(undefined)}
      rightSection={!locked && picker}
    />
  );
}
