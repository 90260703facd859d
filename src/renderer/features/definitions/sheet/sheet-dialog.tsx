import { Button, Group, Modal } from '@mantine/core';
import { IconPrinter } from '@tabler/icons-react';
import { useState } from 'react';
import type { Wiring } from '@shared/definitions/wiring-sheet';
import { PrintedCopy } from '../../../ui/printed-copy';
import { WiringSheet } from './wiring-sheet';

export function SheetDialog({ wiring, onClose }: { wiring: Wiring; onClose(): void }) {
  const [date] = useState(Date.now);
  return (
    <Modal opened title="Wiring sheet" size={780} onClose={onClose}>
      <Group justify="end" mb={-30}>
        <Button data-autofocus leftSection={<IconPrinter size={16} />} onClick={() => print()}>
          Print
        </Button>
      </Group>
      <WiringSheet wiring={wiring} date={date} />
      <PrintedCopy>
        <WiringSheet wiring={wiring} date={date} />
      </PrintedCopy>
    </Modal>
  );
}
