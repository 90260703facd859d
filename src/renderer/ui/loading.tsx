import { Center, Loader } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { useState } from 'react';

/** Most answers come sooner than this, and a spinner that flashes is worse than none. */
const LOADING_WAIT_MS = 1000;

export function Loading() {
  const [late, setLate] = useState(false);
  useTimeout(() => setLate(true), LOADING_WAIT_MS, { autoInvoke: true });
  return (
    <Center flex={1} mih={80} aria-busy>
      {late && <Loader size="sm" role="status" aria-label="Loading" />}
    </Center>
  );
}
