import { Alert, Button, Checkbox, FileInput, SegmentedControl, Stack, TextInput } from '@mantine/core';
import { IconShieldExclamation } from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { AppError } from '@shared/api/errors';
import { CODE_WARNING } from '@shared/folders/folder';
import { folderPath } from '@shared/folders/paths';
import { api } from '../../api/client';
import { desktop } from '../../api/desktop';
import { refresh } from '../../api/queries';
import { DialogButtons } from '../../ui/dialog-buttons';
import { ErrorAlert } from '../../ui/error-alert';
import { Form } from '../../ui/form';
import { FormDialog } from '../../ui/form-dialog';
import { plural } from '../../ui/format';
import { attempt, toast } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';

const SOURCES = [
  { value: 'path', label: 'A folder on the server' },
  { value: 'zip', label: 'Upload a zip' },
];

const lastNameIn = (path: string) => /([^/\\"']+)[/\\"']*$/.exec(path.trim())?.[1] ?? '';

export function LinkDialog({ chosen = '', onClose }: { chosen?: string; onClose(): void }) {
  const navigate = useNavigate();
  const [source, setSource] = useState('path');
  const [path, setPath] = useState(chosen);
  const [zip, setZip] = useState<File | null>(null);
  const [typedName, setName] = useState<string>();
  const [connect, setConnect] = useState(true);
  const isZip = source === 'zip';
  const name = typedName ?? (isZip ? (zip?.name.replace(/\.zip$/i, '') ?? '') : lastNameIn(path)).slice(0, 64);
  const linking = useSubmit({
    mutationFn: () =>
      isZip
        ? api('POST imports/folder', { query: { name, connect }, body: zip! })
        : api('POST folders', { body: { name, path, connect } }),
    onSuccess(folder) {
      toast('Folder linked', `${folder.name}, with ${plural(folder.configurations, 'configuration')}`);
      void refresh('folders');
      void navigate(folderPath(folder.name), { replace: true });
    },
  });
  const fieldErrors = linking.error instanceof AppError ? linking.error.extra.fieldErrors : undefined;

  async function choose() {
    const folder = await desktop!.chooseFolder();
    if (folder) setPath(folder);
  }

  return (
    <FormDialog title="Link an ESPHome folder" size={560} onClose={onClose}>
      <Form onSubmit={linking.mutate}>
        <Stack>
          {linking.error && !fieldErrors && <ErrorAlert error={linking.error} prefix="" />}
          {!desktop && (
            <SegmentedControl aria-label="Where the folder is" data={SOURCES} value={source} onChange={setSource} />
          )}
          {isZip ? (
            <FileInput
              label="Zip"
              description="It is unpacked into the data folder, and edited there"
              placeholder="Choose a .zip file"
              accept=".zip"
              value={zip}
              onChange={setZip}
            />
          ) : (
            <TextInput
              data-autofocus
              required
              label="Folder"
              description="It stays where it is. Only an edit that you save is written into it"
              placeholder="~/esphome"
              spellCheck={false}
              classNames={{ input: 'mono' }}
              value={path}
              error={fieldErrors?.path}
              onChange={(event) => setPath(event.currentTarget.value)}
              rightSectionWidth={84}
              rightSection={
                desktop && (
                  <Button variant="subtle" size="compact-sm" onClick={() => attempt(choose)}>
                    Choose…
                  </Button>
                )
              }
            />
          )}
          <TextInput
            required
            label="Name"
            value={name}
            error={fieldErrors?.name}
            onChange={(event) => setName(event.currentTarget.value)}
          />
          <Checkbox
            label="Connect to its boards"
            description="At the addresses, and with the keys, that their files give. Nothing is flashed"
            checked={connect}
            onChange={(event) => setConnect(event.currentTarget.checked)}
          />
          <Alert color="orange" py="xs" role="note" icon={<IconShieldExclamation size={18} />}>
            {CODE_WARNING}
          </Alert>
          <DialogButtons onCancel={onClose}>
            <Button type="submit" loading={linking.isPending} disabled={isZip && !zip}>
              Link
            </Button>
          </DialogButtons>
        </Stack>
      </Form>
    </FormDialog>
  );
}
