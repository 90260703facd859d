import { Button, FileButton, Stack } from '@mantine/core';
import { IconArrowBackUp, IconBriefcase, IconFileImport } from '@tabler/icons-react';
import { useRef, useState } from 'react';
import { Link } from 'react-router';
import { KIT_EXTENSION, type KitPreview } from '@shared/kits/kit';
import { notificationsOf, useApi } from '../../api/queries';
import { EmptyState } from '../../ui/empty-state';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { AddressCard } from './field/address-card';
import { FieldDevicesCard } from './field/field-devices-card';
import { HistoryCard } from './history-card';
import { ImportDialog } from './import/import-dialog';
import { OrderLinks } from './import/order-links';
import { newKitPath } from './paths';

export default function KitsScreen() {
  const history = useApi('GET kits');
  const field = useApi('GET kits/field', { live: notificationsOf('firmwares') });
  const [file, setFile] = useState<File | null>(null);
  const [imported, setImported] = useState<KitPreview>();
  const forgetChoice = useRef<() => void>(null);
  const isInField = (field.data?.devices.length ?? 0) > 0;

  function closeImport(result?: KitPreview) {
    setImported(result);
    setFile(null);
    forgetChoice.current?.();
  }

  const actions = (
    <>
      <FileButton accept={KIT_EXTENSION} onChange={setFile} resetRef={forgetChoice}>
        {(props) => (
          <Button variant="default" leftSection={<IconFileImport size={14} />} {...props}>
            Import a kit
          </Button>
        )}
      </FileButton>
      <Button
        variant={isInField ? 'default' : 'filled'}
        component={Link}
        to={newKitPath({ kind: 'field' })}
        leftSection={<IconBriefcase size={14} />}
      >
        Make a field kit
      </Button>
      {isInField && (
        <Button component={Link} to={newKitPath({ kind: 'return' })} leftSection={<IconArrowBackUp size={14} />}>
          Make the return kit
        </Button>
      )}
    </>
  );
  return (
    <Screen title="Field kits" actions={actions}>
      <Remote query={field}>
        {(status) => (
          <Stack>
            {imported && <OrderLinks preview={imported} isImported />}
            {status.addresses.map((address) => (
              <AddressCard key={`${address.host}:${address.port}`} address={address} status={status} />
            ))}
            {isInField && <FieldDevicesCard devices={status.devices} />}
            <Remote query={history}>
              {(entries) =>
                entries.length > 0 ? (
                  <HistoryCard entries={entries} />
                ) : (
                  <EmptyState
                    icon={IconBriefcase}
                    title="No kits yet"
                    hint="A field kit is one file with devices, their firmware and their documents. Make it at the bench, and import it on a laptop that needs no network and no ESPHome. A return kit brings the work back."
                  />
                )
              }
            </Remote>
          </Stack>
        )}
      </Remote>
      {file && <ImportDialog file={file} onClose={closeImport} />}
    </Screen>
  );
}
