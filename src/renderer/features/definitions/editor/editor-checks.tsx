import { useMemo } from 'react';
import { subsystemsOf } from '@shared/devices/generate';
import { ChecksDialog } from '../../checks';
import { useEditor, useEditorStore } from './editor-store';

/** The draft's checks, which are saved and undone with the rest of it. */
export function EditorChecks({ save }: { save(): Promise<boolean> }) {
  const store = useEditorStore();
  const { draft, design, checksAt = 0, hasRefusedCheck = false, change, showLine } = useEditor((state) => state);
  const subsystems = useMemo(() => subsystemsOf(design), [design]);
  return (
    <ChecksDialog
      definition={draft.name}
      checks={draft.checks}
      chosen={checksAt}
      subsystems={subsystems}
      showErrors={hasRefusedCheck}
      save={save}
      onChoose={(index) => store.setState({ checksAt: index })}
      onChange={(checks) => change({ checks }, 'checks')}
      onShowLine={showLine}
      onClose={() => store.setState({ checksAt: undefined })}
    />
  );
}
