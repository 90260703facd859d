import { Modal } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { Loading } from '../../ui/loading';
import { Remote } from '../../ui/remote';
import { toast } from '../../ui/toasts';
import { useHardware } from './use-hardware';

const Editor = lazy(() => import('./editor/editor'));

export function EditorDialog({ name, onClose }: { name: string; onClose(): void }) {
  const params = { id: name };
  const hardware = useHardware();
  // Not cached: an edit must start from what is stored now.
  const definition = useQuery({
    queryKey: ['editor', name],
    queryFn: () => api('GET devicedefinitions/:id', { params }),
    gcTime: 0,
  });

  async function save(draft: DeviceDefinition, _revision?: number) {
    const saved = await api('POST devicedefinitions/:id', { params, body: { ...draft, _revision } });
    toast('Device definition updated', `Saved new settings for: ${name}`);
    void refresh('devicedefinitions');
    return saved;
  }

  return (
    <Modal.Root opened fullScreen padding={0} closeOnEscape={false} onClose={onClose}>
      <Modal.Content
        aria-label={`Editor of ${name}`}
        styles={{ content: { display: 'flex', flexDirection: 'column' } }}
      >
        {!(definition.data && hardware.data) && <Modal.CloseButton m="sm" ml="auto" />}
        <Remote query={definition}>
          {(initial) => (
            <Remote query={hardware}>
              {(known) => (
                <Suspense fallback={<Loading />}>
                  <Editor initial={initial} hardware={known} save={save} onClose={onClose} />
                </Suspense>
              )}
            </Remote>
          )}
        </Remote>
      </Modal.Content>
    </Modal.Root>
  );
}
