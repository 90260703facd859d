import { Alert, Button, Group } from '@mantine/core';
import { IconPlugConnectedX } from '@tabler/icons-react';
import { useState } from 'react';
import type { Fields } from '@shared/entities/entity';
import type { BrokerStatus } from '@shared/broker/broker-status';
import { api } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { RecordForm } from '../../form/record-form';
import { FormDialog } from '../../ui/form-dialog';
import { OnlyFor } from '../../ui/only-for';
import { attempt } from '../../ui/toasts';

async function retry(settings?: Fields): Promise<void> {
  if (settings) await api('POST settings/:name', { params: { name: 'broker' }, body: settings });
  await api('POST broker/retry', {
    body: { use: (['port', 'url'] as const).filter((key) => settings && key in settings) },
  });
  await Promise.all([refresh('broker'), refresh('settings')]);
}

/** What is wrong, and the ways on. */
export function BrokerProblem({ status: { problem, portInUse, running, port, mode } }: { status: BrokerStatus }) {
  const [askingAccount, setAskingAccount] = useState(false);
  const isAdmin = useCan('admin');
  const { url, username, password } =
    useApi('GET settings/:name', { params: { name: 'broker' }, enabled: isAdmin }).data?.schema.properties ?? {};
  const button = (label: string, work: () => unknown) => (
    <Button variant="default" onClick={() => attempt(work)}>
      {label}
    </Button>
  );
  return (
    <Alert color="red" icon={<IconPlugConnectedX size={18} />} title={running ? undefined : 'Devices cannot connect'}>
      {problem}
      <OnlyFor access="admin" otherwise=" An admin can mend it here.">
        <Group gap="xs" mt="xs">
          {portInUse && !running && button(`Use port ${port + 1}`, () => retry({ port: port + 1 }))}
          {portInUse && !running && button('Use that broker', () => setAskingAccount(true))}
          {mode === 'external' && button('Use the built-in broker', () => retry({ url: '' }))}
          {button('Try again', () => retry())}
        </Group>
      </OnlyFor>
      {askingAccount && url && username && password && (
        <FormDialog title="Use an existing broker" onClose={() => setAskingAccount(false)}>
          <RecordForm
            inDialog
            mode="add"
            submitLabel="Connect"
            schema={{ type: 'object', properties: { url, username, password } }}
            initial={{ url: `mqtt://127.0.0.1:${port}` }}
            save={retry}
            onCancel={() => setAskingAccount(false)}
            onSaved={() => setAskingAccount(false)}
          />
        </FormDialog>
      )}
    </Alert>
  );
}
