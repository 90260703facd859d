import { Button, Group, Modal } from '@mantine/core';
import { IconPrinter } from '@tabler/icons-react';
import { useState } from 'react';
import type { Design } from '@shared/devices/design';
import { PrintedCopy } from '../../../ui/printed-copy';
import { WiringSheet } from './wiring-sheet';

export function SheetDialog({ design, onClose }: { design: Design; onClose(): void }) {
  const [date] = useState(Date.now);
  return (
    <Modal opened title="Wiring sheet" size={780} onClose={onClose}>
      <Group justify="end" mb={-30}>
        <Button data-autofocus leftSection={<IconPrinter size={16} />} onClick={() => print()}>
          Print
        </Button>
      </Group>
      <WiringSheet design={design} date={date} />
      <PrintedCopy>
        <WiringSheet design={design} date={date} />
      </PrintedCopy>
    </Modal>
  );
}
