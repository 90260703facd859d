import { Button, Select, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { Alert } from '@shared/devices/device-state';
import { api } from '../../api/client';
import { refresh, useApi, useList } from '../../api/queries';
import { DialogButtons } from '../../ui/dialog-buttons';
import { ErrorAlert } from '../../ui/error-alert';
import { Form } from '../../ui/form';
import { FormDialog } from '../../ui/form-dialog';
import { useSubmit } from '../../ui/use-submit';
import { DurationInput } from './duration-input';

type Scope = Partial<Record<'device' | 'rule' | 'site', string>>;

/** It starts out as that one alert. Emptying a field widens it. */
export default function SilenceDialog({ alert, onClose }: { alert?: Alert; onClose(): void }) {
  const [scope, setScope] = useState<Scope>({ device: alert?.device, rule: alert?.kind });
  const [seconds, setSeconds] = useState<unknown>(3600);
  const fleet = useApi('GET fleet');
  const rules = useList('alertrules', { all: true });
  const filters = useApi('GET fleet/filters', { query: {} });
  const submit = useSubmit({
    mutationFn: () => api('POST fleet/silences', { body: { ...scope, seconds: Number(seconds) } }),
    onSuccess: () => refresh('fleet').then(onClose),
  });
  const choice = (key: keyof Scope, label: string, names: string[] = []) => (
    <Select
      label={label}
      placeholder="Any"
      searchable
      clearable
      clearButtonProps={{ 'aria-label': `Any ${key}` }}
      limit={200}
      data={[...new Set([...names, scope[key] ?? []].flat())].sort()}
      value={scope[key] ?? null}
      onChange={(name) => setScope({ ...scope, [key]: name ?? undefined })}
    />
  );
  const error = submit.error ?? fleet.error ?? rules.error ?? filters.error;
  return (
    <FormDialog title="Silence" onClose={onClose}>
      <Form onSubmit={submit.mutate}>
        <Stack>
          {error && <ErrorAlert error={error} prefix="" />}
          <DurationInput data-autofocus label="For" value={seconds} onChange={setSeconds} />
          {choice(
            'device',
            'Device',
            fleet.data?.devices.map(({ name }) => name),
          )}
          {choice(
            'rule',
            'Rule',
            rules.data?.items.map(({ name }) => name),
          )}
          {choice('site', 'Site', filters.data?.sites)}
          <Text size="xs" c="dimmed">
            Its alerts are still listed, and commands and tasks still run. Messages go out for those that are open when
            it ends.
          </Text>
          <DialogButtons onCancel={onClose}>
            <Button type="submit" loading={submit.isPending}>
              Silence
            </Button>
          </DialogButtons>
        </Stack>
      </Form>
    </FormDialog>
  );
}
