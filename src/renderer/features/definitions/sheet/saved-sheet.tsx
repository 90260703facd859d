import { Modal } from '@mantine/core';
import { useApi } from '../../../api/queries';
import { Remote } from '../../../ui/remote';
import { SheetDialog } from './sheet-dialog';

/** The wiring sheet of a definition as it is saved. */
export default function SavedSheet({ name, onClose }: { name: string; onClose(): void }) {
  const wiring = useApi('GET devicedefinitions/:name/wiring', { params: { name } });
  if (wiring.data) return <SheetDialog wiring={wiring.data} onClose={onClose} />;
  return (
    <Modal opened title="Wiring sheet" size={780} onClose={onClose}>
      <Remote query={wiring}>{() => null}</Remote>
    </Modal>
  );
}
