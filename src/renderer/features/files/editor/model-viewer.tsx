import { Box } from '@mantine/core';
import { useEffect, useRef, useState } from 'react';
import { AppError, messageOf } from '@shared/api/errors';
import { ErrorAlert } from '../../../ui/error-alert';
import { plural } from '../../../ui/format';
import classes from '../files.module.css';
import { filesOfModel } from './model-files';
import { showModel } from './model-scene';

function explain(error: unknown): string {
  const message = messageOf(error);
  if (error instanceof AppError) return message;
  if (/DRACO|KTX2/.test(message)) return 'This model is compressed with Draco or KTX2. Export it without that.';
  if (message.includes('WebGL')) return 'Showing a model needs WebGL, which this computer’s graphics do not offer.';
  return `This is not a glTF model that can be read: ${message}`;
}

export default function ModelViewer({ blob, name, path }: { blob: Blob; name: string; path: string }) {
  const host = useRef<HTMLDivElement>(null);
  const [outcome, setOutcome] = useState<{ triangles?: number; error?: string }>({});
  useEffect(() => {
    const stop = new AbortController();
    blob
      .arrayBuffer()
      .then(async (bytes) => showModel(host.current!, bytes, await filesOfModel(bytes, path, stop.signal), stop.signal))
      .then(
        (triangles) => setOutcome({ triangles }),
        (error: unknown) => stop.signal.aborted || setOutcome({ error: explain(error) }),
      );
    return () => stop.abort();
  }, [blob, path]);
  return (
    <>
      {outcome.error && <ErrorAlert prefix="" error={outcome.error} />}
      <Box
        ref={host}
        role="img"
        aria-label={name}
        tabIndex={0}
        flex={1}
        mih={0}
        bg="radial-gradient(#7d8594, #3d424c)"
        style={{ overflow: 'hidden' }}
      />
      {outcome.triangles !== undefined && (
        <div className={classes.status}>{plural(outcome.triangles, 'triangle')}. Drag to turn, scroll to zoom.</div>
      )}
    </>
  );
}
