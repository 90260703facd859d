import { Button, Group, PasswordInput, Stack, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Suspense, useState, type ChangeEvent, type FormEvent } from 'react';
import type { FieldErrors } from '@shared/api/errors';
import { faultsOf } from '@shared/api/validation';
import { deviceNameSchema } from '@shared/entities/device';
import { wifiNetwork } from '@shared/entities/site';
import { nextName } from '@shared/flasher/board-naming';
import { api } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { attempt } from '../../../ui/toasts';
import { EsphomePanel } from '../../esphome';
import { DriverHint } from '../ports/driver-hint';
import { PortPicker, usePortPicker } from '../ports/port-picker';
import type { FirstBoardRequest } from './use-first-board';

const schema = wifiNetwork.extend({ name: deviceNameSchema });
type Field = keyof typeof schema.shape;

/** The device and its definition get the same name, so it must be free among both. */
async function takenNames(): Promise<string[]> {
  const query = { all: true };
  const lists = await Promise.all([api('GET devices', { query }), api('GET devicedefinitions', { query })]);
  return lists.flatMap(({ items }) => items.map(({ id }) => id));
}

interface Props {
  previous?: FirstBoardRequest;
  /** Once it is made, its name stays. */
  device?: string;
  onSubmit(request: FirstBoardRequest): unknown;
}

export function FirstBoardForm({ previous, device, onSubmit }: Props) {
  const picker = usePortPicker({ previous: previous?.port });
  const esphome = useApi('GET esphome').data;
  const taken = useQuery({ queryKey: ['taken names'], queryFn: takenNames, gcTime: 0 }).data;
  const [typed, setTyped] = useState<Partial<Record<Field, string>>>(previous ?? {});
  const [errors, setErrors] = useState<FieldErrors>({});
  const values = { ssid: '', password: '', name: taken ? nextName('board#', taken) : '', ...typed };

  const field = (name: Field) => ({
    value: values[name],
    error: errors[name]?.[0],
    autoCapitalize: 'off',
    spellCheck: false,
    onChange({ target }: ChangeEvent<HTMLInputElement>) {
      setTyped({ ...typed, [name]: target.value });
      setErrors({});
    },
  });

  function submit(event: FormEvent) {
    event.preventDefault();
    const { data } = schema.safeParse(values);
    if (!data) setErrors(faultsOf(schema, values));
    else if (!device && taken?.includes(data.name)) setErrors({ name: ['A device or a definition has this name'] });
    else void attempt(() => picker.withChosen((port) => onSubmit({ ...data, port })));
  }

  return (
    <Stack component="form" gap="sm" onSubmit={submit}>
      <TextInput
        data-autofocus
        autoFocus
        label="Wi-Fi network"
        description="A 2.4 GHz network from which this computer can be reached"
        autoComplete="off"
        {...field('ssid')}
      />
      <PasswordInput
        label="Wi-Fi password"
        placeholder="Empty for an open network"
        autoComplete="new-password"
        {...field('password')}
      />
      <TextInput label="Device name" autoComplete="off" disabled={!!device} {...field('name')} />
      <PortPicker picker={picker} />
      {picker.real.length === 0 && <DriverHint />}
      {esphome?.available === false && (
        <Suspense>
          <EsphomePanel />
        </Suspense>
      )}
      <Group justify="space-between" wrap="nowrap">
        <Text size="xs" c="dimmed">
          It replaces the firmware that the board has.
        </Text>
        <Button type="submit" flex="none" disabled={!picker.isReady || !taken || esphome?.available === false}>
          Build and flash
        </Button>
      </Group>
    </Stack>
  );
}
