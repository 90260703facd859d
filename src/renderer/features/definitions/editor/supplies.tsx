import { Badge, Button, FileButton, Group, PasswordInput, Stack, Text } from '@mantine/core';
import { IconKey } from '@tabler/icons-react';
import { preview } from '@shared/definitions/generate';
import { referencesOf } from '@shared/definitions/import/needs';
import { secretsIn } from '@shared/definitions/secrets';
import { isIncludablePath } from '@shared/entities/device-definition';
import { saveFile } from '../../../api/client';
import { EmptyState } from '../../../ui/empty-state';
import { plural } from '../../../ui/format';
import { attempt, toast } from '../../../ui/toasts';
import { readDefinitionFile, readTextFile } from '../read-text-file';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';

/** The secrets and included files that the YAML names, to be filled in. */
export function Supplies() {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const { changeConfig } = store.getState();
  const { secrets, includes } = referencesOf(design);
  const small = { variant: 'default', size: 'compact-xs', fz: 'xs', flex: 'none' };
  const download = (
    <Button {...small} onClick={() => saveFile('secrets.yaml', new Blob([preview(design).secrets]))}>
      Download secrets.yaml
    </Button>
  );
  if (secrets.length + includes.length === 0) {
    return (
      <EmptyState
        icon={IconKey}
        title="Nothing to supply"
        hint="Each !secret, !include, font and image in your own YAML is listed here."
      >
        {download}
      </EmptyState>
    );
  }

  async function loadSecrets(file: File) {
    const found = Object.entries(secretsIn(await readTextFile(file))).filter(([name]) => secrets.includes(name));
    changeConfig({ secrets: { ...store.getState().design.secrets, ...Object.fromEntries(found) } });
    toast(`${plural(found.length, 'secret')} filled in`, 'The others in the file were not kept.');
  }

  async function loadFile(path: string, file: File) {
    const text = await readDefinitionFile(path, file);
    changeConfig({ files: { ...store.getState().design.files, [path]: text } });
  }

  return (
    <Stack gap={10} className={classes.partBody}>
      {secrets.length > 0 && (
        <Group justify="space-between">
          <Text size="sm" fw={600}>
            Secrets
          </Text>
          <FileButton accept=".yaml,.yml" onChange={(file) => file && attempt(() => loadSecrets(file))}>
            {(props) => (
              <Button {...small} {...props}>
                Load secrets.yaml
              </Button>
            )}
          </FileButton>
        </Group>
      )}
      {secrets.map((name) => {
        const value = Object.hasOwn(design.secrets, name) ? design.secrets[name] : undefined;
        return (
          <PasswordInput
            key={name}
            label={name}
            classNames={{ label: 'mono' }}
            autoComplete="new-password"
            error={value === undefined}
            placeholder={typeof value === 'object' ? 'Several values, from secrets.yaml' : undefined}
            value={typeof value === 'string' ? value : ''}
            onChange={(event) =>
              changeConfig({ secrets: { ...design.secrets, [name]: event.currentTarget.value } }, `secret ${name}`)
            }
          />
        );
      })}
      {includes.length > 0 && (
        <Text size="sm" fw={600}>
          Included files
        </Text>
      )}
      {includes.map((path) => (
        <Group key={path} gap={6} wrap="nowrap">
          <Text className="mono" size="xs" flex={1} truncate="start" title={path}>
            {path}
          </Text>
          {Object.hasOwn(design.files, path) && (
            <Badge color="teal" flex="none">
              Supplied
            </Badge>
          )}
          {isIncludablePath(path) ? (
            <FileButton onChange={(file) => file && attempt(() => loadFile(path, file))}>
              {(props) => (
                <Button {...small} {...props} aria-label={`Choose ${path}`}>
                  Choose
                </Button>
              )}
            </FileButton>
          ) : (
            <Text size="xs" c="dimmed">
              Give it a plain, relative path
            </Text>
          )}
        </Group>
      ))}
      <Group>{download}</Group>
    </Stack>
  );
}
