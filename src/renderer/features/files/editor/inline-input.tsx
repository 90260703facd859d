import { createContext, use, useId, useLayoutEffect, useState, type ChangeEvent, type KeyboardEvent } from 'react';
import { messageOf } from '@shared/api/errors';
import classes from './structure.module.css';

interface Props {
  label: string;
  value: string;
  /** Gets the text on Enter, Escape or leaving. What it throws is shown, and the text stays to be mended. */
  commit(text: string): void;
  suggestions?: string[];
  placeholder?: string;
  isText?: boolean;
}

/** Counts, up and down, the fields whose text is not in the file's text yet. */
export const CountTyping = createContext<(change: 1 | -1) => void>(() => {});

/** A bare input, since one file can have thousands. */
export function InlineInput({ label, value, commit, suggestions, placeholder, isText }: Props) {
  const [typed, setTyped] = useState<{ text: string; error?: string }>();
  const id = useId();
  const count = use(CountTyping);
  const isTyping = typed !== undefined && typed.text !== value;
  // At once, since Ctrl+S asks for the count right after it has ended the typing.
  useLayoutEffect(() => {
    if (!isTyping) return undefined;
    count(1);
    return () => count(-1);
  }, [count, isTyping]);
  function finish() {
    if (!typed) return;
    try {
      commit(typed.text);
      setTyped(undefined);
    } catch (error) {
      setTyped({ ...typed, error: messageOf(error) });
    }
  }
  const text = typed?.text ?? value;
  const shared = {
    'aria-label': label,
    'aria-invalid': typed?.error !== undefined,
    'aria-describedby': typed?.error && `${id}error`,
    'data-typing': typed && true,
    'data-text': isText || undefined,
    className: classes.input,
    spellCheck: false,
    placeholder,
    value: text,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => setTyped({ text: event.target.value }),
    onBlur: finish,
    onKeyDown(event: KeyboardEvent) {
      if (event.key === 'Escape' && typed?.error !== undefined) setTyped(undefined);
      else if (event.key === 'Enter' ? !event.shiftKey : event.key === 'Escape' && typed) finish();
      else return;
      event.preventDefault();
    },
  };
  return (
    <div className={classes.inputBox}>
      {suggestions ? <input {...shared} list={id} /> : <textarea {...shared} rows={text.split('\n').length} />}
      {suggestions && (
        <datalist id={id}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
      {typed?.error && (
        <div id={`${id}error`} role="alert" className={classes.error}>
          <div>Not applied. {typed.error}</div>
          Escape takes it back.
        </div>
      )}
    </div>
  );
}
