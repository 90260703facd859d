import { useId, useState, type ChangeEvent, type KeyboardEvent } from 'react';
import { messageOf } from '@shared/errors';
import classes from './structure.module.css';

interface Props {
  label: string;
  value: string;
  /** Gets the text on Enter or on leaving. What it throws is shown, and the text stays to be mended. */
  commit(text: string): void;
  suggestions?: string[];
  placeholder?: string;
  isText?: boolean;
}

/** A bare input, since one file can have thousands. */
export function InlineInput({ label, value, commit, suggestions, placeholder, isText }: Props) {
  const [typed, setTyped] = useState<{ text: string; error?: string }>();
  const id = useId();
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
    'data-commits-on-blur': true,
    'data-typing': typed && true,
    'data-text': isText || undefined,
    className: classes.input,
    spellCheck: false,
    placeholder,
    value: text,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => setTyped({ text: event.target.value }),
    onBlur: finish,
    onKeyDown(event: KeyboardEvent) {
      if (event.key === 'Enter' && !event.shiftKey) finish();
      else if (event.key === 'Escape' && typed) setTyped(undefined);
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
          Not applied. {typed.error}
        </div>
      )}
    </div>
  );
}
