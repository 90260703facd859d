import { Button } from '@mantine/core';
import { IconUsb } from '@tabler/icons-react';
import { flashMessages } from '@shared/flasher/flash-error';
import { desktop } from '../../../api/desktop';
import { attempt } from '../../../ui/toasts';
import { lookForPorts } from '../station/station-client';
import { hasWebSerial, requestWebSerialPort } from '../station/web-serial';

/** A browser shows a page only the ports that the user has picked. The desktop app sees them all. */
export function AddPortButton({ onAdded }: { onAdded?(port: string): void }) {
  if (desktop) return null;
  async function add() {
    if (!hasWebSerial) throw new Error(flashMessages.needsChromium);
    const port = await requestWebSerialPort();
    await lookForPorts();
    if (port) onAdded?.(port);
  }
  return (
    <Button variant="default" leftSection={<IconUsb size={16} />} onClick={() => attempt(add)}>
      Add USB port
    </Button>
  );
}
