import { useEffect, useState } from 'react';
import { messageOf } from '@shared/api/errors';
import type { ImprovStatus } from '@shared/flasher/improv/status';
import { onStationEvent, tellStation } from '../station/station-client';

/** Talks Improv on the port while the component is mounted. */
export function useImprov(port: string): ImprovStatus {
  const [status, setStatus] = useState<ImprovStatus>({ step: 'asking' });
  useEffect(() => {
    const stop = onStationEvent((event) => event.type === 'improv' && event.port === port && setStatus(event.status));
    tellStation({ type: 'improv', port }).catch((error: unknown) =>
      setStatus({ step: 'ended', failure: { code: 'failed_initialize', message: messageOf(error) } }),
    );
    return () => {
      stop();
      tellStation({ type: 'end-improv', port }).catch(() => {});
    };
  }, [port]);
  return status;
}
