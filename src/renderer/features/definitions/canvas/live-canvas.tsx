import { useMemo } from 'react';
import { ReactFlowProvider } from 'reactflow';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { TwinView } from '@shared/twins/twin';
import { notificationsOf, useApi } from '../../../api/queries';
import { Remote } from '../../../ui/remote';
import { createEditorStore, EditorContext } from '../editor/editor-store';
import { useHardware, type Hardware } from '../use-hardware';
import { Canvas } from './canvas';
import { LiveTwin } from './live-twin';

function ReadOnlyCanvas({ definition, hardware }: { definition: DeviceDefinition; hardware: Hardware }) {
  const store = useMemo(() => createEditorStore(definition, hardware), [definition, hardware]);
  return (
    <EditorContext value={store}>
      <ReactFlowProvider>
        <Canvas readOnly />
      </ReactFlowProvider>
    </EditorContext>
  );
}

/** A definition's wiring as it is saved, with what a twin has on each pin. */
export default function LiveCanvas({ definition, ...live }: { definition: string; device: string; twin: TwinView }) {
  const stored = useApi('GET devicedefinitions/:id', {
    params: { id: definition },
    live: notificationsOf('devicedefinitions'),
  });
  const hardware = useHardware();
  return (
    <LiveTwin value={live}>
      <Remote query={stored}>
        {(saved) => (
          <Remote query={hardware}>{(known) => <ReadOnlyCanvas definition={saved} hardware={known} />}</Remote>
        )}
      </Remote>
    </LiveTwin>
  );
}
