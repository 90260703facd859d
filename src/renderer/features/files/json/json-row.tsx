import { Button, Checkbox, Text } from '@mantine/core';
import { IconArrowUp, IconChevronDown, IconChevronRight, IconPlus, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import { JSON_TYPES, type JsonNode, type JsonType } from '@shared/source-code/json-outline';
import { insertion, removal, reordering, textAt, type Edit, type Sequence } from '@shared/source-code/sequence';
import { askName } from '../../../ui/ask-name';
import { plural } from '../../../ui/format';
import { InlineInput } from '../editor/inline-input';
import { SmallButton } from '../editor/small-button';
import classes from './json.module.css';

const ROWS_SHOWN = 100;
const OPEN_DEPTH = 2;
const EMPTY: Record<JsonType, string> = {
  string: '""',
  number: '0',
  boolean: 'false',
  null: 'null',
  object: '{}',
  array: '[]',
};
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

interface Props {
  node: JsonNode;
  label: string;
  depth: number;
  /** The list that it is in. */
  place?: { siblings: Sequence<JsonNode>; at: number };
  text: string;
  edit(edits: Edit[]): void;
}

export function JsonRow({ node, label, depth, place, text, edit }: Props) {
  const { type, key, children } = node;
  const [open, setOpen] = useState(depth < OPEN_DEPTH && (depth === 0 || (children?.items.length ?? 0) < 20));
  const [shown, setShown] = useState(ROWS_SHOWN);
  const source = children ? '' : textAt(text, node.value);
  const setValue = (value: string) => edit([{ ...node.value, text: value }]);
  const nameOf = (each: JsonNode) => each.key && (JSON.parse(textAt(text, each.key)) as string);
  function refuseTaken(name: string, among: JsonNode[]) {
    if (among.some((each) => each !== node && nameOf(each) === name)) throw new Error('This name is already used');
  }
  function setType(next: JsonType) {
    const bare = type === 'string' ? (JSON.parse(source) as string) : source;
    const fits = { number: NUMBER.test(bare), boolean: /^(true|false)$/.test(bare) }[next as string];
    setValue(next === 'string' && !children ? JSON.stringify(bare) : fits ? bare : EMPTY[next]);
  }
  async function add({ items }: Sequence<JsonNode>) {
    const name =
      type === 'object' &&
      (await askName({ title: 'Add field', label: 'Name', accept: (given) => refuseTaken(given, items) }));
    if (name === undefined) return;
    edit(
      insertion(
        text,
        children!,
        items.length,
        name ? `${JSON.stringify(name)}: ""` : EMPTY[items.at(-1)?.type ?? 'string'],
      ),
    );
    setOpen(true);
  }

  const valueLabel = `Value of ${label}`;
  return (
    <>
      <div className={classes.row}>
        {children ? (
          <SmallButton
            label={`Contents of ${label}`}
            icon={open ? IconChevronDown : IconChevronRight}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          />
        ) : (
          <span className={classes.noToggle} />
        )}
        {place && (
          <div className={key ? classes.key : classes.index}>
            {key ? (
              <InlineInput
                label={`Name of ${label}`}
                value={label}
                commit={(name) => {
                  refuseTaken(name, place.siblings.items);
                  if (name !== label) edit([{ ...key, text: JSON.stringify(name) }]);
                }}
              />
            ) : (
              place.at
            )}
          </div>
        )}
        <select
          className={classes.type}
          aria-label={`Type of ${label}`}
          value={type}
          onChange={(event) => setType(event.target.value as JsonType)}
        >
          {JSON_TYPES.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <div className={classes.value}>
          {type === 'string' && (
            <InlineInput
              isText
              label={valueLabel}
              value={JSON.parse(source) as string}
              commit={(value) => setValue(JSON.stringify(value))}
            />
          )}
          {type === 'number' && (
            <InlineInput
              label={valueLabel}
              value={source}
              commit={(value) => {
                if (!NUMBER.test(value.trim())) throw new Error('Write a number such as -12.5');
                setValue(value.trim());
              }}
            />
          )}
          {type === 'boolean' && (
            <Checkbox
              size="xs"
              aria-label={valueLabel}
              checked={source === 'true'}
              onChange={() => setValue(String(source !== 'true'))}
            />
          )}
          {children && (
            <>
              <Text size="xs" c="dimmed">
                {plural(children.items.length, type === 'array' ? 'item' : 'field')}
              </Text>
              <SmallButton label={`Add to ${label}`} icon={IconPlus} onClick={() => add(children)} />
            </>
          )}
        </div>
        {place && (
          <>
            <SmallButton
              label={`Move ${label} up`}
              icon={IconArrowUp}
              disabled={place.at === 0}
              onClick={() => edit(reordering(text, place.siblings, place.at, place.at - 1))}
            />
            <SmallButton
              label={`Remove ${label}`}
              icon={IconTrash}
              onClick={() => edit(removal(text, place.siblings, place.at))}
            />
          </>
        )}
      </div>
      {children && open && (
        <div className={classes.children}>
          {children.items.slice(0, shown).map((child, at) => (
            <JsonRow
              key={at}
              node={child}
              label={nameOf(child) ?? `${label} ${at}`}
              depth={depth + 1}
              place={{ siblings: children, at }}
              text={text}
              edit={edit}
            />
          ))}
          {children.items.length > shown && (
            <Button variant="subtle" size="compact-xs" onClick={() => setShown(shown + ROWS_SHOWN)}>
              {children.items.length - shown} more
            </Button>
          )}
        </div>
      )}
    </>
  );
}
