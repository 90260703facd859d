import { useEffect, useState } from 'react';
import { AppError, codeOf } from '@shared/api/errors';
import type { Choices, KitPreview, KitUpload } from '@shared/kits/kit';
import { inMegabytes, limits } from '@shared/api/limits';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';

interface ImportState {
  upload?: KitUpload;
  preview?: KitPreview;
  /** What it is busy with. */
  step?: 'Reading the kit' | 'Checking the kit' | 'Importing';
  error?: unknown;
}

/** Takes a file from its upload to its import. Leaving drops the upload. */
export function useImport(file: File, onImported: (result: KitPreview) => void) {
  const [state, setState] = useState<ImportState>({ step: 'Reading the kit' });

  useEffect(() => {
    const leaving = new AbortController();
    let upload: KitUpload | undefined;
    async function send() {
      if (file.size > limits.uploadBytes)
        throw new Error(
          `This file is larger than ${inMegabytes(limits.uploadBytes)}, the most a kit holds. Nothing was changed.`,
        );
      upload = await api('POST kits/imports', { body: file, signal: leaving.signal });
      if (upload.encrypted) return setState({ upload });
      setState({ upload, step: 'Checking the kit' });
      setState({
        upload,
        preview: await api('POST kits/imports/:id/preview', {
          params: { id: upload.id },
          body: {},
          signal: leaving.signal,
        }),
      });
    }
    send().catch((error: unknown) => leaving.signal.aborted || setState({ error }));
    return () => {
      leaving.abort();
      // One that cannot be dropped now expires by itself.
      if (upload) api('POST kits/imports/:id/delete', { params: { id: upload.id } }).catch(() => {});
    };
  }, [file]);

  const { upload, preview } = state;

  async function unlock(passphrase: string) {
    setState({ upload, step: 'Checking the kit' });
    await api('POST kits/imports/:id/preview', { params: { id: upload!.id }, body: { passphrase } }).then(
      (opened) => setState({ upload, preview: opened }),
      (error: unknown) => setState({ upload: codeOf(error) === 'wrong_passphrase' ? upload : undefined, error }),
    );
  }

  async function apply(choices: Choices['choices']) {
    setState({ upload, preview, step: 'Importing' });
    try {
      onImported(await api('POST kits/imports/:id/apply', { params: { id: upload!.id }, body: { choices } }));
    } catch (error) {
      const newer = error instanceof AppError && error.code === 'kit_conflicts' && (error.extra.details as KitPreview);
      setState({
        upload,
        preview: newer || preview,
        error: newer ? 'Something was edited here meanwhile. Look at the conflicts again.' : error,
      });
    }
    void refresh('');
  }

  return { ...state, unlock, apply };
}
