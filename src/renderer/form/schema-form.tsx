import { Fragment, useMemo } from 'react';
import { fieldsOf, labelOf, resolveSchema, type FieldSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import type { FieldErrors } from '@shared/api/errors';
import { shownAt } from '@shared/records/search';
import { AnyField } from './any-field';
import { FormContext, type CustomFields, type FormMode } from './form-context';
import classes from './form.module.css';
import { ObjectFields } from './object-fields';
import { ValueSummary } from './value-summary';

interface Props {
  /** From `describeSchema`, or from the API. */
  schema: FieldSchema;
  value: object;
  onChange?(value: Fields): void;
  mode: FormMode;
  errors?: FieldErrors;
  customFields?: CustomFields;
}

/** The inputs for an object schema, in as many columns as fit. It holds no state and has no buttons. */
export function SchemaForm({ schema: root, value, onChange, mode, errors, customFields }: Props) {
  const state = useMemo(
    () => ({ root, mode, errors, customFields, Field: AnyField }),
    [root, mode, errors, customFields],
  );
  const schema = resolveSchema(root, root);
  if (mode === 'preview') {
    return (
      <dl className={classes.preview}>
        {fieldsOf(schema, root).map(
          ([name, field]) =>
            !field.hidden &&
            !field.writeOnly && (
              <Fragment key={name}>
                <dt>{labelOf(name, field)}</dt>
                <dd>
                  <ValueSummary value={shownAt(value, name)} schema={field} />
                </dd>
              </Fragment>
            ),
        )}
      </dl>
    );
  }
  return (
    <FormContext value={state}>
      <ObjectFields
        path=""
        schema={schema}
        value={value}
        onChange={(next) => onChange?.(next as Fields)}
        locked={mode === 'view'}
      />
    </FormContext>
  );
}
