import { Modal } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { designOf } from '@shared/devices/design';
import type { DeviceBoard } from '@shared/entities/device-board';
import type { DeviceCore } from '@shared/entities/device-core';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import { api, itemPath } from '../../../api/client';
import { Remote } from '../../../ui/remote';
import { SheetDialog } from './sheet-dialog';

async function designNamed(name: string) {
  const definition = await api.get<DeviceDefinition>(itemPath('devicedefinitions', name));
  const board = await api.get<DeviceBoard>(itemPath('deviceboards', definition.board));
  return designOf(definition, board, await api.get<DeviceCore>(itemPath('devicecores', board.core)));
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
