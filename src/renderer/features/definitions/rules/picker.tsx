import { Text, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { Fragment, useId, useState, type KeyboardEvent } from 'react';
import { searchChoices, type Choice } from '@shared/definitions/rules/choices';
import editor from '../editor/editor.module.css';
import classes from './rules.module.css';

/** More would only be scrolled past. */
const SHOWN = 150;

interface Props<T> {
  label: string;
  choices: T[];
  search?: string;
  onPick(choice: T): void;
  onClose(): void;
}

/** A list to search, in which the arrows move and Enter picks. */
export function Picker<T extends Choice>({ label, choices, search = '', onPick, onClose }: Props<T>) {
  const id = useId();
  const [text, setText] = useState(search);
  const [active, setActive] = useState(0);
  const found = searchChoices(choices, text);
  const shown = found.slice(0, SHOWN);
  const pick = (choice?: T) => choice && !choice.needs && onPick(choice);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = Math.max(0, Math.min(shown.length - 1, active + step));
      setActive(next);
      document.getElementById(`${id} ${next}`)?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter') pick(shown[active]);
    else if (event.key === 'Escape') onClose();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <>
      <TextInput
        // oxlint-disable-next-line jsx-a11y/no-autofocus -- it opens in order to be typed in
        autoFocus
        size="xs"
        mx={12}
        my={4}
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls={id}
        aria-activedescendant={shown[active] && `${id} ${active}`}
        placeholder={label}
        leftSection={<IconSearch size={14} />}
        value={text}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onChange={({ currentTarget }) => {
          setText(currentTarget.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={id} className={classes.choices} role="listbox" aria-label={label} tabIndex={-1}>
        {shown.map((choice, index) => (
          <Fragment key={index}>
            {choice.group !== shown[index - 1]?.group && (
              <div className={editor.heading} role="presentation">
                {choice.group}
              </div>
            )}
            <div
              id={`${id} ${index}`}
              className={classes.choice}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              aria-disabled={choice.needs !== undefined}
              title={choice.needs ?? choice.hint}
              onClick={() => pick(choice)}
              onKeyDown={onKeyDown}
            >
              <Text span inherit c={choice.needs ? 'dimmed' : undefined}>
                {choice.title}
              </Text>{' '}
              <small>{choice.needs ?? choice.hint}</small>
            </div>
          </Fragment>
        ))}
      </div>
      {found.length !== shown.length || found.length === 0 ? (
        <Text size="xs" c="dimmed" px={14} py={6}>
          {found.length === 0 ? 'Nothing has these words.' : `Type to search all ${found.length}.`}
        </Text>
      ) : null}
    </>
  );
}
