import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { useState, type FormEvent } from 'react';
import { AppError } from '@shared/api/errors';
import { settingEndpoint, settingFault } from '@shared/definitions/settings';
import type { DeviceView, SettingState } from '@shared/devices/device-state';
import { topicOf } from '@shared/links/mqtt-topics';
import { api } from '../../../api/client';
import { useTopic } from '../../../api/live-bus';
import { refresh, useApi } from '../../../api/queries';
import { NumberInput } from '../../../form/number-input';
import { SectionCard } from '../../../ui/section-card';
import { useUnsavedGuard } from '../../../ui/unsaved-work';
import { useSubmit } from '../../../ui/use-submit';
import { useCan } from '../../../api/use-can';

const WAITS_FOR: Partial<Record<DeviceView['presence'], string>> = { online: 'Sending', asleep: 'Waits for its wake' };

function SettingRow({ device, setting, state }: { device: string; setting: SettingState; state: DeviceView }) {
  const { name, label = name, unit = '', wanted, reported, isApplied, isOwn } = setting;
  const mayChange = useCan('controlDevices');
  const [typed, setTyped] = useState<{ value: unknown }>();
  const [refusal, setRefusal] = useState<string>();
  const isChanged = typed !== undefined && typed.value !== wanted;
  useUnsavedGuard(isChanged);
  const save = useSubmit({
    mutationFn: (value: number | null) =>
      api('POST devices/:id/settings', { params: { id: device }, body: { [name]: value } }),
    onSuccess: () => refresh(`devices/${device}`).then(() => setTyped(undefined)),
    onError: (error) =>
      setRefusal((error instanceof AppError && error.extra.fieldErrors?.[name]?.[0]) || error.message),
  });

  function submit(event: FormEvent) {
    event.preventDefault();
    const value = typed?.value;
    const fault = typeof value === 'number' ? settingFault(setting, value) : value !== undefined && 'Must be a number';
    setRefusal(fault || undefined);
    if (isChanged && !fault) save.mutate(typeof value === 'number' ? value : null);
  }

  return (
    <Group component="form" aria-label={label} gap="xs" align="flex-start" onSubmit={submit}>
      <NumberInput
        w={200}
        label={label}
        readOnly={!mayChange}
        description={`Its definition has ${setting.default} ${unit}`}
        inputWrapperOrder={['label', 'input', 'error', 'description']}
        rightSection={
          <Text size="xs" c="dimmed" truncate>
            {unit}
          </Text>
        }
        rightSectionWidth={unit.length > 3 ? 64 : undefined}
        value={typed ? typed.value : wanted}
        error={refusal}
        onChange={(value) => setTyped({ value })}
      />
      <Group gap="xs" mt={{ xs: 24 }} mih={30}>
        {isChanged && (
          <Button type="submit" loading={save.isPending}>
            Set
          </Button>
        )}
        {mayChange && isOwn && !isChanged && (
          <Button variant="default" onClick={() => save.mutate(null)}>
            Use the default
          </Button>
        )}
        <Text size="sm" c="dimmed" role="status">
          {reported === undefined ? 'Not reported yet' : `Reports ${reported} ${unit}`}
        </Text>
        {reported !== undefined && (
          <Badge color={isApplied ? 'teal' : 'orange'}>
            {isApplied ? 'Applied' : (WAITS_FOR[state.presence] ?? 'Waits until it connects')}
          </Badge>
        )}
      </Group>
    </Group>
  );
}

/** The settings that the device's definition declares, as wanted beside as reported. */
export function SettingsCard({ name, state }: { name: string; state: DeviceView }) {
  const { data: settings = [] } = useApi('GET devices/:id/settings', { params: { id: name } });
  useTopic(
    topicOf(name, settingEndpoint('+')),
    (messages) => messages.length > 0 && void refresh(`devices/${name}/settings`),
  );
  if (settings.length === 0) return null;
  return (
    <SectionCard title="Settings">
      <Stack gap="sm">
        {settings.map((setting) => (
          <SettingRow key={setting.name} device={name} setting={setting} state={state} />
        ))}
      </Stack>
    </SectionCard>
  );
}
