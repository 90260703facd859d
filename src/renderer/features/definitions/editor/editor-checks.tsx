import { useMemo } from 'react';
import { subsystemsOf } from '@shared/definitions/generate';
import { ChecksDialog } from '../../checks';
import { useEditor, useEditorStore } from './editor-store';
import type { useSaving } from './use-saving';
import { useApi } from '../../../api/queries';

/** The draft's checks, which are saved and undone with the rest of it. */
export function EditorChecks({ saving }: { saving: ReturnType<typeof useSaving> }) {
  const store = useEditorStore();
  const {
    draft,
    design,
    revision,
    checksAt = 0,
    hasRefusedCheck = false,
    change,
    showLine,
  } = useEditor((state) => state);
  const { data: saved } = useApi('GET devicedefinitions/:name/subsystems', { params: { name: draft.name } });
  // The draft's own parts, and the other entities as ESPHome found them at the last save.
  const subsystems = useMemo(
    () => [...subsystemsOf(design), ...(saved ?? []).filter(({ isPart }) => !isPart)],
    [design, saved],
  );
  return (
    <ChecksDialog
      definition={draft.name}
      revision={saving.dirty ? undefined : revision}
      checks={draft.checks}
      chosen={checksAt}
      subsystems={subsystems}
      showErrors={hasRefusedCheck}
      save={saving.saveNow}
      onChoose={(index) => store.setState({ checksAt: index })}
      onChange={(checks) => change({ checks }, 'checks')}
      onShowLine={showLine}
      onClose={() => store.setState({ checksAt: undefined })}
    />
  );
}
