import { Button, PasswordInput, Stack, TextInput } from '@mantine/core';
import { AppError } from '@shared/api/errors';
import type { Session } from '@shared/accounts/session';
import type { KeyGiving } from '@shared/api/route-types';
import { withoutRepeat } from '@shared/entities/repeat-password';
import { api } from '../../../api/client';
import { setToken } from '../../../api/session';
import { ErrorAlert } from '../../../ui/error-alert';
import { useSubmit } from '../../../ui/use-submit';

interface Props {
  /** Each has the name of a field of the request, and the `autocomplete` that password managers go by. */
  inputs: { name: string; label: string; autoComplete: 'username' | 'current-password' | 'new-password' }[];
  route: KeyGiving<Session>;
  extra?: object;
  submitLabel: string;
  onDone?(): void;
}

/** Posts its inputs to a route that answers with a session, and takes that session. */
export function CredentialsForm({ inputs, route, extra, submitLabel, onDone }: Props) {
  const submit = useSubmit({
    mutationFn: async (values: Record<string, unknown>) =>
      api(route, { form: { ...('repeatPassword' in values ? withoutRepeat(values) : values), ...extra } }),
    onSuccess({ token }) {
      setToken(token);
      onDone?.();
    },
  });
  const fieldErrors = submit.error instanceof AppError ? submit.error.extra.fieldErrors : undefined;
  return (
    <form
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate(Object.fromEntries(new FormData(event.currentTarget)));
      }}
    >
      <Stack gap="sm">
        {submit.error && !fieldErrors && <ErrorAlert error={submit.error} prefix="" />}
        {inputs.map((input, at) => {
          const Input = input.autoComplete === 'username' ? TextInput : PasswordInput;
          return (
            <Input key={input.name} {...input} autoFocus={at === 0} error={fieldErrors?.[input.name]?.join(', ')} />
          );
        })}
        <Button type="submit" size="sm" mt="xs" loading={submit.isPending}>
          {submitLabel}
        </Button>
      </Stack>
    </form>
  );
}
