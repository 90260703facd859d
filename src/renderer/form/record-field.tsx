import { Button } from '@mantine/core';
import { IconArrowUp, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { resolveSchema } from '@shared/entities/description';
import { capitalise } from '@shared/text/capitalise';
import { isPlainObject } from '@shared/values';
import { askName } from '../ui/ask-name';
import { IconButton } from '../ui/icon-button';
import { FieldGroup } from './field-group';
import { startingValue } from './field-kind';
import { childPath, useFormState, type FieldProps } from './form-context';
import classes from './form.module.css';

/** A map whose keys the user names. */
export function RecordField(props: FieldProps) {
  const { path, schema, value, onChange, locked } = props;
  const { root, Field } = useFormState();
  const entries = Object.entries(isPlainObject(value) ? value : {});
  const entrySchema = resolveSchema(
    typeof schema.additionalProperties === 'object' ? schema.additionalProperties : {},
    root,
  );
  const change = (next: [string, unknown][]) => onChange(Object.fromEntries(next));

  const askKey = (title: string, initial?: string) =>
    askName({
      title,
      initial,
      label: schema.keyName ? `${capitalise(schema.keyName)} name` : 'Name',
      confirm: initial ? 'Rename' : 'Add',
      accept(name) {
        if (name === '__proto__') throw new Error('This name cannot be used');
        if (name !== initial && entries.some(([key]) => key === name)) throw new Error('This name is already used');
      },
    });
  async function add() {
    const key = await askKey('Add field');
    if (key) change([...entries, [key, startingValue(entrySchema, root) ?? '']]);
  }
  async function rename(at: number, [key, entry]: [string, unknown]) {
    const renamed = await askKey('Rename field', key);
    if (renamed) change(entries.with(at, [renamed, entry]));
  }

  const action = (
    <Button variant="subtle" size="compact-xs" leftSection={<IconPlus size={14} />} onClick={add}>
      Add field
    </Button>
  );
  return (
    <FieldGroup field={props} count={entries.length} action={!locked && action}>
      {entries.length > 0 &&
        entries.map(([key, entry], at) => (
          <div key={key} className={classes.row}>
            <Field
              path={childPath(path, key)}
              label={key}
              schema={entrySchema}
              value={entry}
              onChange={(next) => change(entries.with(at, [key, next]))}
              locked={locked}
              required
            />
            {!locked && (
              <div className={classes.rowButtons}>
                <IconButton
                  label={`Move ${key} up`}
                  icon={IconArrowUp}
                  disabled={at === 0}
                  onClick={() => change(entries.with(at, entries[at - 1]!).with(at - 1, [key, entry]))}
                />
                <IconButton label={`Rename ${key}`} icon={IconPencil} onClick={() => rename(at, [key, entry])} />
                <IconButton label={`Remove ${key}`} icon={IconTrash} onClick={() => change(entries.toSpliced(at, 1))} />
              </div>
            )}
          </div>
        ))}
    </FieldGroup>
  );
}
