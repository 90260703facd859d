import { CloseButton, Group } from '@mantine/core';
import { useState } from 'react';
import { ReactFlowProvider } from 'reactflow';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import { ErrorAlert } from '../../../ui/error-alert';
import type { Hardware } from '../use-hardware';
import { createEditorStore, EditorContext } from './editor-store';
import type { Saving } from './use-saving';
import { Workbench } from './workbench';

interface Props extends Saving {
  /** Read once: later changes of it do not disturb the work. */
  initial: DeviceDefinition & { _revision?: number };
  hardware: Hardware;
  onClose?(): void;
}

export default function Editor({ initial, hardware, ...rest }: Props) {
  const [{ store, error }] = useState(() => {
    try {
      return { store: createEditorStore(initial, hardware) };
    } catch (failure) {
      return { error: failure };
    }
  });
  if (!store) {
    return (
      <Group p="md" wrap="nowrap" justify="space-between">
        <ErrorAlert error={error} />
        {rest.onClose && <CloseButton onClick={rest.onClose} />}
      </Group>
    );
  }
  return (
    <EditorContext value={store}>
      <ReactFlowProvider>
        <Workbench {...rest} />
      </ReactFlowProvider>
    </EditorContext>
  );
}
