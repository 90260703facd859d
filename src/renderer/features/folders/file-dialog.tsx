import { Alert, Button, Group, Stack, Tabs, Text } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useMemo, useState } from 'react';
import { AppError } from '@shared/api/errors';
import { readYaml } from '@shared/definitions/yaml/reading';
import type { FolderFile } from '@shared/folders/folder';
import { mergeText } from '@shared/text/merge-text';
import { api } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { CodeEditor } from '../../ui/code-editor';
import { yamlMistakeIn } from '../../ui/code-editor/yaml-mistake';
import { ErrorAlert } from '../../ui/error-alert';
import { FormDialog } from '../../ui/form-dialog';
import { plural } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { toast } from '../../ui/toasts';
import { useUnsavedGuard } from '../../ui/unsaved-work';
import { useSubmit } from '../../ui/use-submit';
import { FileHistory } from './file-history';

interface Props {
  folder: string;
  file: FolderFile;
}

const FILLING = { flex: 1, minHeight: 0 };

const readFragment = (text: string) => readYaml(text, { isFragment: true });

function Editing({ folder, file: { path, devices }, onDisk }: Props & { onDisk: string }) {
  /** `base` is the file's text that `text` is an edit of, and `seen` the last that came from the folder. */
  const [{ base, text, seen }, setEdit] = useState({ base: onDisk, text: onDisk, seen: onDisk });
  if (seen !== onDisk) {
    // A clash waits for the save, so that no marks appear under the cursor.
    const merged = mergeText(base, text, onDisk);
    setEdit(merged.clashes ? { base, text, seen: onDisk } : { base: onDisk, text: merged.text, seen: onDisk });
  }
  const [tab, setTab] = useState<string | null>('text');
  const isDirty = text !== base;
  useUnsavedGuard(isDirty, 'file');
  const markers = useMemo(
    () => (/\.ya?ml$/i.test(path) ? [yamlMistakeIn(text, readFragment) ?? []].flat() : []),
    [path, text],
  );
  const saving = useSubmit({
    mutationFn: (sent: string) =>
      api('POST folders/:id/file', { params: { id: folder }, body: { path, base, text: sent } }),
    onSuccess(saved, sent) {
      setEdit((now) => ({ ...now, base: saved.text, text: mergeText(sent, now.text, saved.text).text }));
      toast('File saved', path);
      void refresh('folders');
    },
    onError(error, sent) {
      const clash =
        error instanceof AppError && (error.extra.details as { present: string; marked: string } | undefined);
      if (clash) setEdit((now) => (now.text === sent ? { ...now, base: clash.present, text: clash.marked } : now));
    },
  });
  const save = () => isDirty && saving.mutate(text);
  useHotkeys([['mod+S', save]], [], true);
  const type = (typed: string) => setEdit((now) => ({ ...now, text: typed }));
  const isClash = saving.error instanceof AppError && saving.error.code === 'file_clash';

  return (
    <Stack gap="xs" h="calc(90dvh - 84px)" mih={360}>
      {devices.length > 1 ? (
        <Alert
          color="blue"
          py="xs"
          role="note"
          flex="none"
          title={`An edit touches ${plural(devices.length, 'device')}`}
        >
          <Text size="sm" mah={64} style={{ overflowY: 'auto' }} tabIndex={0}>
            {devices.join(', ')}
          </Text>
        </Alert>
      ) : (
        <Text size="sm" c="dimmed">
          {devices[0] ? `An edit touches only ${devices[0]}.` : 'No device reads this file.'}
        </Text>
      )}
      {saving.error && (
        <ErrorAlert
          prefix=""
          error={
            isClash
              ? `${saving.error.message} Both versions are marked below: keep what you want, and save.`
              : saving.error
          }
        />
      )}
      <Tabs
        value={tab}
        onChange={setTab}
        keepMountedMode="display-none"
        display="flex"
        styles={{ root: { ...FILLING, flexDirection: 'column' }, panel: FILLING }}
      >
        <Tabs.List>
          <Tabs.Tab value="text">Text</Tabs.Tab>
          <Tabs.Tab value="history">History</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="text" pt="xs">
          <CodeEditor
            label={`Text of ${path}`}
            path={`linked/${path}`}

            value={text}
            markers={markers}
            onChange={type}
          />
        </Tabs.Panel>
        <Tabs.Panel value="history" pt="xs">
          {tab === 'history' && (
            <FileHistory
              {...{ folder, path, text }}
              onRestore={(old) => {
                type(old);
                setTab('text');
              }}
            />
          )}
        </Tabs.Panel>
      </Tabs>
      {tab === 'text' && (
        <Group justify="space-between" wrap="nowrap">
          <Text size="xs" c="var(--mantine-color-error)" role="status">
            {markers[0]?.message}
          </Text>
          <Button flex="none" disabled={!isDirty} loading={saving.isPending} onClick={save}>
            {isDirty ? 'Save' : 'Saved'}
          </Button>
        </Group>
      )}
    </Stack>
  );
}

export function FileDialog({ folder, file, onClose }: Props & { onClose(): void }) {
  const onDisk = useApi('GET folders/:id/file', { params: { id: folder }, query: { path: file.path } });
  return (
    <FormDialog title={file.path} size={1100} onClose={onClose}>
      <Remote query={onDisk}>{({ text }) => <Editing folder={folder} file={file} onDisk={text} />}</Remote>
    </FormDialog>
  );
}
