import { Anchor, Button, Stack, Text } from '@mantine/core';
import { IconFileUpload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { Firmware } from '@shared/entities/firmware';
import { api } from '../../../api/client';
import { chooseFiles, importsOf } from '../../firmware';
import { Problem } from '../../../ui/problem';

/** The ways on when nothing can be compiled. */
export function OtherFirmware({ onChosen }: { onChosen(firmware: string): void }) {
  const {
    mutate: choose,
    isPending,
    error,
  } = useMutation({
    mutationFn: (get: () => Promise<Firmware | undefined>) => get(),
    onSuccess: (firmware) => firmware && onChosen(firmware.id),
  });
  async function chooseFile() {
    const files = await chooseFiles();
    choose(async () => {
      const [only, another] = await importsOf(files);
      if (another) throw new Error('Choose one merged image, or a manifest together with its parts.');
      return only?.run();
    });
  }
  return (
    <Stack gap={6}>
      <Button variant="light" leftSection={<IconFileUpload size={16} />} loading={isPending} onClick={chooseFile}>
        Flash a firmware file instead
      </Button>
      {error && <Problem message={error.message} />}
      <Text size="xs" c="dimmed" ta="center">
        No file at hand?{' '}
        <Anchor
          inherit
          underline="always"
          component="button"
          onClick={() => choose(() => api('POST firmwares/samples'))}
        >
          Try a sample on the simulated board
        </Anchor>
      </Text>
    </Stack>
  );
}
