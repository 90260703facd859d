import { Divider } from '@mantine/core';
import { Fragment } from 'react';
import { fieldsOf, labelOf, type FieldSchema } from '@shared/entities/description';
import { isPlainObject } from '@shared/values';
import { kindOf } from './field-kind';
import { childPath, useFormState, type FieldProps } from './form-context';
import classes from './form.module.css';

const WIDE_KINDS = ['list', 'object', 'record', 'variants', 'json'];

/** The fields of an object in columns: those without a group first, then each group under its heading. */
export function ObjectFields({ path, schema, value, onChange, locked }: Omit<FieldProps, 'label'>) {
  const { root, mode, errors, Field } = useFormState();
  const values = isPlainObject(value) ? value : {};
  const all = fieldsOf(schema, root);
  const applies = ({ shownWhen }: FieldSchema, held = values) =>
    !shownWhen || shownWhen.is.includes(String(held[shownWhen.field]));
  const shown = all.filter(
    ([, field]) =>
      !field.hidden &&
      applies(field) &&
      field.const === undefined &&
      !(field.readOnly && mode === 'add') &&
      !(field.writeOnly && mode === 'view'),
  );
  const groups = [...new Set([undefined, ...shown.map(([, field]) => field.group)])];
  const isWide = (field: FieldSchema) =>
    field.size ? field.size === 2 : field.multiline || WIDE_KINDS.includes(kindOf(field, root));

  // After a change of schema, a static value can be missing or wrong, and must then be open to mending.
  const isFixed = (name: string, field: FieldSchema) =>
    field.static && mode === 'edit' && !errors?.[childPath(path, name)];

  function change(name: string, next: unknown) {
    if (next === values[name]) return;
    // A choice made for the old value of this field may not exist for the new one.
    const outdated = all.flatMap(([other, field]) =>
      field.dependsOn === name || (field.shownWhen?.field === name && !applies(field, { [name]: next }))
        ? [[other, undefined]]
        : [],
    );
    onChange({ ...values, ...Object.fromEntries(outdated), [name]: next });
  }

  return (
    <div className={classes.columns}>
      {groups.map((group) => (
        <Fragment key={group ?? ''}>
          {group && <Divider className={classes.wide} label={group} labelPosition="left" />}
          {shown.map(
            ([name, field]) =>
              field.group === group && (
                <div key={name} className={isWide(field) ? classes.wide : undefined}>
                  <Field
                    path={childPath(path, name)}
                    label={labelOf(name, field)}
                    schema={field}
                    value={values[name] ?? field.default}
                    onChange={(next) => change(name, next)}
                    required={schema.required?.includes(name)}
                    locked={locked || field.readOnly || isFixed(name, field)}
                    siblings={values}
                  />
                </div>
              ),
          )}
        </Fragment>
      ))}
    </div>
  );
}
