import { Button } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconPlus, IconTrash } from '@tabler/icons-react';
import { resolveSchema } from '@shared/entities/description';
import { isPlainObject } from '@shared/values';
import { IconButton } from '../ui/icon-button';
import { FieldGroup } from './field-group';
import { startingValue } from './field-kind';
import { childPath, useFormState, type FieldProps } from './form-context';
import classes from './form.module.css';

export function ListField(props: FieldProps) {
  const { path, label, schema, value, onChange, locked } = props;
  const { root, Field } = useFormState();
  const rows: unknown[] = Array.isArray(value) ? value : [];
  const rowSchema = resolveSchema(schema.items ?? {}, root);
  const swap = (a: number, b: number) => onChange(rows.with(a, rows[b]).with(b, rows[a]));
  const add = (
    <Button
      variant="subtle"
      size="compact-xs"
      leftSection={<IconPlus size={14} />}
      aria-label={`Add to ${label}`}
      onClick={() => onChange([...rows, startingValue(rowSchema, root)])}
    >
      Add
    </Button>
  );

  return (
    <FieldGroup field={props} count={rows.length} action={!locked && add}>
      {rows.length > 0 &&
        rows.map((row, at) => {
          const rowLabel =
            isPlainObject(row) && typeof row.name === 'string' && row.name ? row.name : `${label} ${at + 1}`;
          return (
            <div key={at} className={classes.row}>
              <Field
                path={childPath(path, at)}
                label={rowLabel}
                schema={rowSchema}
                value={row}
                onChange={(next) => onChange(rows.with(at, next))}
                locked={locked}
                required
                bare
              />
              {!locked && (
                <div className={classes.rowButtons}>
                  <IconButton
                    label={`Move ${rowLabel} up`}
                    icon={IconArrowUp}
                    disabled={at === 0}
                    onClick={() => swap(at, at - 1)}
                  />
                  <IconButton
                    label={`Move ${rowLabel} down`}
                    icon={IconArrowDown}
                    disabled={at === rows.length - 1}
                    onClick={() => swap(at, at + 1)}
                  />
                  <IconButton
                    label={`Remove ${rowLabel}`}
                    icon={IconTrash}
                    onClick={() => onChange(rows.toSpliced(at, 1))}
                  />
                </div>
              )}
            </div>
          );
        })}
    </FieldGroup>
  );
}
