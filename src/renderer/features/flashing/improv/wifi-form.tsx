import { Button, Group, Loader, PasswordInput, Stack, Text, TextInput } from '@mantine/core';
import { type FormEvent, useRef, useState } from 'react';
import type { FieldErrors } from '@shared/api/errors';
import { faultsOf } from '@shared/api/validation';
import { wifiNetwork, type WifiNetwork } from '@shared/entities/site';
import type { ImprovStatus } from '@shared/flasher/improv/status';
import { SIMULATED_PASSWORD } from '@shared/flasher/simulated-board';
import { attempt } from '../../../ui/toasts';
import { Problem } from '../../../ui/problem';
import { tellStation } from '../station/station-client';
import { SeenNetworks } from './seen-networks';
import { SiteNetworks } from './site-networks';

export function WifiForm({ port, status, isSimulated }: { port: string; status: ImprovStatus; isSimulated: boolean }) {
  const [network, setNetwork] = useState<WifiNetwork>({ ssid: '', password: '' });
  const [errors, setErrors] = useState<FieldErrors>({});
  const passwordField = useRef<HTMLInputElement>(null);
  const isJoining = status.step === 'joining';
  const seen = status.networks?.find(({ ssid }) => ssid === network.ssid);

  function change(next: Partial<WifiNetwork>) {
    setNetwork({ ...network, ...next });
    setErrors({});
  }
  function fillFromSite({ ssid, password }: { ssid: string; password?: string }) {
    change({ ssid, password: password ?? '' });
    if (password === undefined) setErrors({ password: ['Only admins see the stored password. Type it here.'] });
    // After the menu has given the focus back.
    setTimeout(() => passwordField.current?.focus(), 50);
  }
  function submit(event: FormEvent) {
    event.preventDefault();
    const faults = faultsOf(wifiNetwork, network);
    // The board would take half a minute to find that out.
    if (seen?.isOpen === false && !network.password) setErrors({ password: ['This network needs a password.'] });
    else if (Object.keys(faults).length > 0) setErrors(faults);
    else void attempt(() => tellStation({ type: 'improv-join', port, network }));
  }

  return (
    <Stack component="form" gap="sm" onSubmit={submit}>
      <SeenNetworks
        port={port}
        status={status}
        chosen={seen?.ssid}
        onChoose={(ssid) => change({ ssid, password: '' })}
      />
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <TextInput
          flex={1}
          label="Network name"
          placeholder="Type it for a hidden network"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          readOnly={isJoining}
          value={network.ssid}
          error={errors.ssid?.[0]}
          onChange={(event) => change({ ssid: event.target.value })}
        />
        <SiteNetworks disabled={isJoining} onChoose={fillFromSite} />
      </Group>
      <PasswordInput
        ref={passwordField}
        label="Password"
        description={isSimulated && `The simulated networks take ${SIMULATED_PASSWORD}`}
        placeholder="Empty for an open network"
        autoComplete="new-password"
        readOnly={isJoining}
        value={network.password}
        error={errors.password?.[0]}
        onChange={(event) => change({ password: event.target.value })}
      />
      {status.failure && <Problem {...status.failure} />}
      <Group justify="space-between" wrap="nowrap">
        <Group role="status" gap="xs" wrap="nowrap">
          {isJoining && <Loader size="xs" />}
          {isJoining && <Text size="sm">Joining {status.ssid}. A board tries for up to 90 seconds.</Text>}
        </Group>
        <Button type="submit" flex="none" disabled={isJoining}>
          Join
        </Button>
      </Group>
    </Stack>
  );
}
