import { Button, Group, Text } from '@mantine/core';
import { IconGitCommit } from '@tabler/icons-react';
import { useState } from 'react';
import { useApi } from '../../api/queries';
import { CodeDiff } from '../../ui/code-editor';
import { EmptyState } from '../../ui/empty-state';
import { formatDate } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { VersionList } from '../../ui/version-list';

interface Props {
  folder: string;
  path: string;
  /** What is in the editor. */
  text: string;
  onRestore(text: string): void;
}

export function FileHistory({ folder, path, text, onRestore }: Props) {
  const params = { id: folder };
  const history = useApi('GET folders/:id/history', { params, query: { path } });
  const [picked, setPicked] = useState<string>();
  const commit = picked ?? history.data?.commits[0]?.commit;
  const old = useApi('GET folders/:id/file', { params, query: { path, commit }, enabled: commit !== undefined });
  return (
    <Remote query={history}>
      {({ commits, problem }) =>
        commits.length === 0 ? (
          <EmptyState
            icon={IconGitCommit}
            title="No history"
            hint={problem ?? 'The file has not been committed yet.'}
          />
        ) : (
          <>
            <VersionList
              height="calc(100% - 44px)"
              versions={commits.map((each) => ({
                id: each.commit,
                label: each.subject,
                description: `${formatDate(each.date)} · ${each.author} · ${each.commit.slice(0, 7)}`,
              }))}
              shown={commit}
              onPick={setPicked}
            >
              <Remote query={old}>
                {(then) => (
                  <CodeDiff
                    language={/\.ya?ml$/i.test(path) ? 'yaml' : undefined}
                    original={then.text}
                    modified={text}
                  />
                )}
              </Remote>
            </VersionList>
            <Group justify="space-between" mt="xs">
              <Text size="sm" c="dimmed">
                From the chosen commit to what is in the editor.
              </Text>
              <Button
                variant="default"
                disabled={!old.data || old.data.text === text}
                onClick={() => onRestore(old.data!.text)}
              >
                Put in the editor
              </Button>
            </Group>
          </>
        )
      }
    </Remote>
  );
}
