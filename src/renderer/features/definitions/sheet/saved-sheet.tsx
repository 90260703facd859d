import { Modal } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { designOf } from '@shared/devices/design';
import { api } from '../../../api/client';
import { Remote } from '../../../ui/remote';
import { loadCatalogue } from '../load-catalogue';
import { SheetDialog } from './sheet-dialog';

async function designNamed(name: string) {
  await loadCatalogue();
  const definition = await api('GET devicedefinitions/:id', { params: { id: name } });
  const board = await api('GET deviceboards/:id', { params: { id: definition.board } });
  return designOf(definition, board, await api('GET devicecores/:id', { params: { id: board.core } }));
}

/** The wiring sheet of a definition as it is saved. */
export default function SavedSheet({ name, onClose }: { name: string; onClose(): void }) {
  const design = useQuery({ queryKey: ['wiring sheet', name], queryFn: () => designNamed(name), gcTime: 0 });
  if (design.data) return <SheetDialog design={design.data} onClose={onClose} />;
  return (
    <Modal opened title="Wiring sheet" size={780} onClose={onClose}>
      <Remote query={design}>{() => null}</Remote>
    </Modal>
  );
}
