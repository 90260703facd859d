import { useEffect, useEffectEvent, useState } from 'react';
import { AppError, messageOf } from '@shared/api/errors';
import type { Build, BuildFailure } from '@shared/firmware/build';
import { api } from '../../../api/client';
import { followBuild, startBuild } from '../../firmware';

export interface Compilation {
  /** Absent while the YAML is being saved. */
  build?: Build;
  lines: string[];
  failure?: Omit<BuildFailure, 'kind'> & Partial<BuildFailure>;
}

/** Saves the device's YAML and builds it. The build goes on if the component goes away. */
export function useCompile(device: string, onBuilt: (firmware: string) => void): Compilation {
  const [compilation, setCompilation] = useState<Compilation>({ lines: [] });
  const built = useEffectEvent(onBuilt);
  useEffect(() => {
    const leaving = new AbortController();
    async function compile() {
      await api('POST devices/:id/build/yaml', { params: { id: device }, signal: leaving.signal });
      const firmware = await followBuild((await startBuild(device)).id, leaving.signal, (build, news) =>
        setCompilation(({ lines }) => ({ build, lines: [...lines, ...news], failure: build.failure })),
      );
      if (firmware) built(firmware);
    }
    compile().catch((error: unknown) => {
      if (leaving.signal.aborted) return;
      const explained = error instanceof AppError && error.code === 'build_service';
      const failure = explained ? (error.extra.details as BuildFailure) : { message: messageOf(error) };
      setCompilation((before) => ({ ...before, failure }));
    });
    return () => leaving.abort();
  }, [device]);
  return compilation;
}
