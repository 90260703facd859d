import type { FlashRecord } from '@shared/entities/flash';
import { codeOf } from '@shared/api/errors';
import { api } from '../../../api/client';
import { confirm } from '../../../ui/confirm';
import { openFlash, openOta } from '../../firmware';

const isInLibrary = (id: string) =>
  api('GET firmwares/:id', { params: { id } }).then(
    () => true,
    (error: unknown) => (codeOf(error) === 'not_found' ? false : Promise.reject(error)),
  );

/** Writes a logged flash's firmware again. Deleted firmware is fetched from the trash by an admin, or else built anew. */
export async function goBackTo(
  { via, device, firmware, firmwareName, port, mac }: FlashRecord,
  isAdmin: boolean,
): Promise<void> {
  const write = (id?: string) =>
    via === 'ota'
      ? openOta([device!], id)
      : openFlash({ device, firmware: id, known: id && mac ? { port, mac } : undefined });
  if (await isInLibrary(firmware)) return write(firmware);

  if (!isAdmin) throw new Error(`${firmwareName} was deleted. An admin may be able to bring it back from the trash.`);
  const { items } = await api('GET trash', { query: { search: 'entity:firmwares', all: true } });
  const deleted = items.find(({ record }) => record.id === firmware);
  if (deleted) {
    if (!(await confirm({ title: `${firmwareName} is in the trash`, confirm: 'Restore and flash', danger: false })))
      return;
    await api('POST trash/:id/restore', { params: { id: deleted.id } });
    return write(firmware);
  }
  if (!device) throw new Error(`${firmwareName} was erased from the trash. Import its file again under Firmware.`);
  const note = `Its file is gone for good. ${device} can get the firmware that its definition gives now.`;
  if (await confirm({ title: `${firmwareName} was erased`, note, confirm: 'Use the present firmware', danger: false }))
    write();
}
