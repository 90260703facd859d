import { useMutation } from '@tanstack/react-query';
import { useLayoutEffect, useRef, useState } from 'react';
import { AppError } from '@shared/api/errors';
import type { FileView } from '@shared/files/files';
import { valueAt } from '@shared/records/search';
import { keepLineEnds, withPlainLineEnds } from '@shared/source-code/line-ends';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { useUnsavedGuard } from '../../../ui/unsaved-work';

/** The text being edited. It follows the disk until it is changed here; after that a save says if the two have parted. */
export function useOpenFile(onDisk: FileView) {
  const [base, setBase] = useState(onDisk);
  const [text, setText] = useState(onDisk.content ?? '');
  const [seen, setSeen] = useState(onDisk);
  const saved = base.content ?? '';
  const differs = (now: string) => now !== saved && withPlainLineEnds(now) !== withPlainLineEnds(saved);
  const dirty = differs(text);
  // Ctrl+S can come before the last keys are drawn, and must still save them.
  const latest = useRef(text);
  useLayoutEffect(() => void (latest.current = text), [text]);
  useUnsavedGuard(dirty, 'editFile');

  function adopt(version: FileView) {
    setBase(version);
    setText(version.content ?? '');
  }
  if (seen !== onDisk) {
    setSeen(onDisk);
    if (!dirty && onDisk.revision !== base.revision) adopt(onDisk);
  }

  const saving = useMutation({
    mutationFn: ({ content, revision }: { content: string; revision: string | null }) =>
      api('POST files/*', { params: { '*': base.path }, body: { content, revision } }),
    onSuccess(version) {
      setBase(version);
      void refresh('codestatus');
    },
  });
  const saveOver = (revision: string | null = null) =>
    saving.isPending || saving.mutate({ content: keepLineEnds(saved, latest.current), revision });

  const { error } = saving;
  const isConflict = error instanceof AppError && error.code === 'conflict';
  const theirs = isConflict ? (valueAt(error.extra, 'details.current') as FileView | undefined) : undefined;
  return {
    text,
    dirty,
    change: (next: string) => setText((latest.current = next)),
    save: () => differs(latest.current) && saveOver(base.revision),
    isSaving: saving.isPending,
    error: isConflict ? null : error,
    conflict: isConflict && {
      message: error.message,
      theirs: theirs?.content,
      overwrite: () => saveOver(theirs?.revision),
      keepEditing: saving.reset,
      takeTheirs() {
        if (theirs) adopt(theirs);
        saving.reset();
      },
    },
  };
}

export type Conflict = Exclude<ReturnType<typeof useOpenFile>['conflict'], false>;
