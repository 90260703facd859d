import { Button, Stack } from '@mantine/core';
import { useState } from 'react';
import { AppError, type FieldErrors } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import { describeSchema } from '@shared/entities/describe';
import type { Fields } from '@shared/entities/entity';
import { argumentsSchema, isList, type ActionArgument } from '@shared/profile/action-arguments';
import { SchemaForm } from '../../../form/schema-form';
import { Form } from '../../../ui/form';

interface Props {
  label: string;
  fields: ActionArgument[];
  send(value: Fields): Promise<unknown>;
}

/** A form gives nothing for these until they are touched, and each is a value that an action can be given. */
const emptyValueOf = (field: ActionArgument) =>
  isList(field) ? [] : { bool: false, string: '' }[field.type as string];

/** The arguments of a user-defined action. They stay, so that it can be run again. */
export function ArgumentsControl({ label, fields, send }: Props) {
  const [values, setValues] = useState<Fields>({});
  const [errors, setErrors] = useState<FieldErrors>();
  const schema = argumentsSchema(fields);

  function run() {
    const given = Object.fromEntries(fields.map((field) => [field.name, values[field.name] ?? emptyValueOf(field)]));
    try {
      void send(validate(schema, given));
      setErrors(undefined);
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      setErrors(error.extra.fieldErrors);
    }
  }

  return (
    <Form noValidate aria-label={label} onSubmit={run}>
      <Stack gap="xs" align="stretch">
        <SchemaForm mode="add" schema={describeSchema(schema)} value={values} onChange={setValues} errors={errors} />
        <Button type="submit" variant="default" aria-label={`Run ${label}`} style={{ alignSelf: 'start' }}>
          Run
        </Button>
      </Stack>
    </Form>
  );
}
