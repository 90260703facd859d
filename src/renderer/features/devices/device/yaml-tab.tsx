import { Button, Group, Paper, SegmentedControl, Stack } from '@mantine/core';
import { IconClipboard, IconDownload, IconFileOff } from '@tabler/icons-react';
import { useState } from 'react';
import { noFileYet } from '@shared/entities/device';
import { saveFile } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { CodeEditor } from '../../../ui/code-editor';
import { EmptyState } from '../../../ui/empty-state';
import { Remote } from '../../../ui/remote';
import { copyText } from '../../../ui/toasts';

const SECRETS = 'secrets.yaml';

export const NoFileYet = ({ name }: { name: string }) => (
  <EmptyState
    icon={IconFileOff}
    title="No file yet"
    hint={`${noFileYet(name)} Builds, updates and simulations need it too.`}
  />
);

export function YamlTab({ name }: { name: string }) {
  const [file, setFile] = useState(`${name}.yaml`);
  return (
    <Remote query={useApi('GET devices/:id/yaml', { params: { id: name } })}>
      {({ yaml, secrets }) => {
        const text = file === SECRETS ? secrets : yaml;
        return (
          <Stack gap="xs">
            <Group justify="space-between" gap="xs">
              <SegmentedControl
                size="xs"
                aria-label="File"
                data={[...new Set([`${name}.yaml`, SECRETS])]}
                value={file}
                onChange={setFile}
              />
              <Group gap="xs">
                <Button variant="default" leftSection={<IconClipboard size={14} />} onClick={() => copyText(text)}>
                  Copy
                </Button>
                <Button
                  variant="default"
                  leftSection={<IconDownload size={14} />}
                  onClick={() => saveFile(file, new Blob([text]))}
                >
                  Download
                </Button>
              </Group>
            </Group>
            <Paper withBorder h="max(320px, 100vh - 330px)" style={{ overflow: 'hidden' }}>
              <CodeEditor key={file} language="yaml" label={file} value={text} />
            </Paper>
          </Stack>
        );
      }}
    </Remote>
  );
}
