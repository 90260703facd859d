import { Button, Code, Group, Stack, Text } from '@mantine/core';
import { IconKey, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import { brokerAccountEntity, type BrokerAccount } from '@shared/entities/broker-account';
import { describeEntity } from '@shared/entities/describe';
import type { BrokerStatus } from '@shared/broker/broker-status';
import { api } from '../../api/client';
import { refresh, useList } from '../../api/queries';
import { recordsAt } from '../../api/records';
import { AddDialog } from '../../data-view/add-dialog';
import { RecordForm } from '../../form/record-form';
import { confirm, confirmDelete } from '../../ui/confirm';
import { FormDialog } from '../../ui/form-dialog';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { SectionCard } from '../../ui/section-card';
import { ShownOnce } from '../../ui/shown-once';
import { attempt } from '../../ui/toasts';

type WithPassword = BrokerAccount & { password: string };

const entity = describeEntity(brokerAccountEntity);
const records = recordsAt<BrokerAccount>(entity.name);

const filtersLine = (verb: string, filters: string[]) => (
  <Text size="xs" c="dimmed">
    {verb} {filters.length > 0 ? <span className="mono">{filters.join(', ')}</span> : 'nothing'}
  </Text>
);

export function AccountsCard({ status }: { status: BrokerStatus }) {
  const query = useList('broker-accounts', { itemsPerPage: 1000, orderBy: 'name', orderDirection: 'asc' });
  const [open, setOpen] = useState<BrokerAccount | 'new'>();
  const [fresh, setFresh] = useState<WithPassword>();
  function close(created?: WithPassword) {
    setOpen(undefined);
    setFresh(created);
    void refresh(entity.name);
  }
  async function renew({ id }: BrokerAccount) {
    const note = 'The program is disconnected, and refused until it has the new one.';
    if (await confirm({ title: `Give ${id} a new password?`, note, confirm: 'New password' }))
      close(await api('POST broker-accounts/:id/password', { params: { id } }));
  }
  async function remove({ id }: BrokerAccount) {
    if (!(await confirmDelete(`${id} is disconnected at once. This cannot be undone.`))) return;
    await api('POST broker-accounts/:id/delete', { params: { id } });
    close();
  }
  const add = (
    <Button size="compact-sm" variant="default" leftSection={<IconPlus size={14} />} onClick={() => setOpen('new')}>
      Add account
    </Button>
  );
  return (
    <SectionCard title="Accounts for other programs" aside={add}>
      <Remote query={query}>
        {({ items }) => (
          <Stack gap="sm">
            {items.length === 0 && (
              <Text size="sm" c="dimmed">
                Give a script or Node-RED a sign-in of its own, limited to the topics that it needs.
              </Text>
            )}
            {items.map((account) => (
              <Group key={account.id} wrap="nowrap" gap={4} align="flex-start">
                <div style={{ flex: 1, overflowWrap: 'anywhere' }}>
                  <Text size="sm" fw={600} ff="monospace">
                    {account.name}
                  </Text>
                  {filtersLine('Reads', account.read)}
                  {filtersLine('Writes', account.write)}
                </div>
                <IconButton label={`Edit ${account.name}`} icon={IconPencil} onClick={() => setOpen(account)} />
                <IconButton
                  label={`New password for ${account.name}`}
                  icon={IconKey}
                  onClick={() => attempt(() => renew(account))}
                />
                <IconButton
                  label={`Delete ${account.name}`}
                  icon={IconTrash}
                  onClick={() => attempt(() => remove(account))}
                />
              </Group>
            ))}
            {status.mode === 'external' && (
              <Text size="sm" c="dimmed">
                On an external Mosquitto, a change counts once you have loaded the files below.
              </Text>
            )}
          </Stack>
        )}
      </Remote>
      {open === 'new' && <AddDialog<WithPassword> entity={entity} onClose={close} />}
      {typeof open === 'object' && (
        <FormDialog title={`Edit ${open.name}`} onClose={() => close()}>
          <RecordForm
            inDialog
            mode="edit"
            schema={entity.schema}
            initial={{ ...open }}
            save={(values) => records.update(open.id, values)}
            onCancel={() => close()}
            onSaved={() => close()}
          />
        </FormDialog>
      )}
      {fresh && (
        <ShownOnce what="password" secret={fresh.password} onClose={() => setFresh(undefined)}>
          The program signs in as <Code>{fresh.name}</Code> at <Code>{`${status.host}:${status.port}`}</Code>.
        </ShownOnce>
      )}
    </SectionCard>
  );
}
