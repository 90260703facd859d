import { Modal, Stack } from '@mantine/core';
import { useEffect, useState } from 'react';
import type { Build } from '@shared/firmware/build';
import { toastError } from '../../../ui/toasts';
import { LogView } from '../parts/log-view';
import { Problem } from '../parts/problem';
import { followBuild } from './builds';

export function BuildLogDialog({ build: first, onClose }: { build: Build; onClose(): void }) {
  const [{ build, lines }, setFollowed] = useState({ build: first, lines: [] as string[] });
  useEffect(() => {
    const leaving = new AbortController();
    followBuild(first.id, leaving.signal, (latest, news) =>
      setFollowed((before) => ({ build: latest, lines: [...before.lines, ...news] })),
    ).catch((error: unknown) => leaving.signal.aborted || toastError(error));
    return () => leaving.abort();
  }, [first.id]);
  return (
    <Modal opened size="xl" title={`Build of ${build.device}: ${build.state}`} onClose={onClose}>
      <Stack gap="xs">
        {build.failure && <Problem {...build.failure} />}
        <LogView label="Build log" lines={lines} height={400} empty="Nothing in the log." />
      </Stack>
    </Modal>
  );
}
