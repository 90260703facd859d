import { Button, Group, PasswordInput, SimpleGrid, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { FolderContents } from '@shared/folders/folder';
import { someNames } from '@shared/text/name-lists';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { ErrorAlert } from '../../ui/error-alert';
import { Form } from '../../ui/form';
import { plural } from '../../ui/format';
import { SectionCard } from '../../ui/section-card';
import { toast } from '../../ui/toasts';
import { useUnsavedGuard } from '../../ui/unsaved-work';
import { useSubmit } from '../../ui/use-submit';

/** One form for the whole folder, however many configurations lack each. */
export function MissingSecrets({ folder, secrets }: { folder: string; secrets: FolderContents['missingSecrets'] }) {
  const [typed, setTyped] = useState(new Map<string, string>());
  const given = secrets.flatMap(({ name }) => (typed.get(name) ? [[name, typed.get(name)!] as const] : []));
  useUnsavedGuard(given.length > 0);
  const saving = useSubmit({
    mutationFn: () => api('POST folders/:id/secrets', { params: { id: folder }, body: Object.fromEntries(given) }),
    async onSuccess() {
      toast(`${plural(given.length, 'secret')} saved`);
      await refresh('folders');
      setTyped(new Map());
    },
  });
  if (secrets.length === 0) return null;
  return (
    <SectionCard title={`Missing secrets (${secrets.length})`}>
      <Form onSubmit={saving.mutate}>
        <Stack gap="sm">
          {saving.error && <ErrorAlert error={saving.error} prefix="" />}
          <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
            {secrets.map(({ name, configurations }) => (
              <PasswordInput
                key={name}
                label={name}
                description={
                  configurations.length === 1 ? configurations[0] : plural(configurations.length, 'configuration')
                }
                classNames={{ label: 'mono' }}
                autoComplete="new-password"
                value={typed.get(name) ?? ''}
                onChange={(event) => setTyped(new Map(typed).set(name, event.currentTarget.value))}
              />
            ))}
          </SimpleGrid>
          <Group justify="space-between" gap="xs">
            <Text size="xs" c="dimmed">
              They are written to {someNames([...new Set(secrets.flatMap(({ files }) => files))])}. Keep that out of
              git.
            </Text>
            <Button type="submit" loading={saving.isPending} disabled={given.length === 0}>
              Save secrets
            </Button>
          </Group>
        </Stack>
      </Form>
    </SectionCard>
  );
}
