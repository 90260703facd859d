import { Button, Group, Modal, Text } from '@mantine/core';
import { useState } from 'react';
import { secretsOfDesign } from '@shared/secrets/design-secrets';
import { redactor } from '@shared/secrets/redactor';
import { findBoard } from '@shared/definitions/boards/find-board';
import type { Design } from '@shared/definitions/design';
import { preview } from '@shared/definitions/generate';
import { useApi } from '../../../api/queries';
import { CodeDiff } from '../../../ui/code-editor';
import { EmptyState } from '../../../ui/empty-state';
import { formatDate } from '../../../ui/format';
import { Remote } from '../../../ui/remote';
import { VersionList } from '../../../ui/version-list';
import { designIn, draftOf, useEditor, useEditorStore } from './editor-store';

export function HistoryDialog({ onClose }: { onClose(): void }) {
  const { draft, saved, design, hardware, change, select } = useEditor((state) => state);
  const store = useEditorStore();
  const revisions = useApi('GET devicedefinitions/:name/revisions', { params: { name: draft.name } });
  const [picked, setPicked] = useState<number>();
  // At first, the newest one that differs from what is in the editor.
  const shown = picked ?? (revisions.data?.[draft === saved ? 1 : 0] ?? revisions.data?.[0])?.revision;
  const old = useApi('GET devicedefinitions/:name/revisions/:revision', {
    params: { name: draft.name, revision: shown },
  });
  const hasBoard = old.data !== undefined && findBoard(old.data.board, hardware) !== undefined;

  const shownYaml = (each: Design) => redactor.with(secretsOfDesign(each)).text(preview(each, hardware.broker).yaml);

  function restore() {
    change(draftOf(old.data!));
    select([]);
    // Text that does not parse lives in its form and not in the draft, and must go too.
    store.setState(({ epoch }) => ({ epoch: epoch + 1 }));
    onClose();
  }

  return (
    <Modal opened title="History" size={1100} onClose={onClose}>
      <Remote query={revisions}>
        {(list) => (
          <VersionList
            versions={list.map(({ revision, saved: at, user }) => ({
              id: revision,
              label: `Revision ${revision}`,
              description: `${formatDate(at)} · ${user}`,
            }))}
            shown={shown}
            onPick={setPicked}
          >
            <Remote query={old}>
              {(definition) =>
                hasBoard ? (
                  <CodeDiff
                    language="yaml"
                    original={shownYaml(designIn(hardware, definition))}
                    modified={shownYaml(design)}
                  />
                ) : (
                  <EmptyState
                    title={`The board ${definition.board} is gone`}
                    hint="Restore it from the trash to see this revision."
                  />
                )
              }
            </Remote>
          </VersionList>
        )}
      </Remote>
      <Group justify="space-between" mt="md">
        <Text size="sm" c="dimmed">
          From the chosen revision to what is in the editor. Passwords are hidden.
        </Text>
        <Button disabled={!hasBoard} onClick={restore}>
          Restore revision {shown}
        </Button>
      </Group>
    </Modal>
  );
}
