import { useMutation } from '@tanstack/react-query';
import { checkSchema } from '@shared/checks/check';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { Item } from '@shared/entities/entity';
import { AppError, badRequest } from '@shared/api/errors';
import { sameValue } from '@shared/values';
import { commitTyping } from '../../../ui/commit-typing';
import { confirm } from '../../../ui/confirm';
import { toastError } from '../../../ui/toasts';
import { useUnsavedGuard } from '../../../ui/unsaved-work';
import { EDITOR_PARAM } from '../editor-path';
import { useEditor, useEditorStore, type Draft } from './editor-store';
import { catchUp, isOvertaken, mayTouchOthers } from './linked-saving';

export interface Saving {
  /** Answers with nothing if the user thought better of it. */
  save(draft: Draft, revision?: number): Promise<Item<DeviceDefinition> | undefined>;
  onSaved?(saved: Item<DeviceDefinition>): void;
}

export function useSaving({ save, onSaved }: Saving) {
  const store = useEditorStore();
  const dirty = useEditor(
    ({ draft, saved, invalid }) =>
      Object.values(invalid).some(Boolean) || (draft !== saved && !sameValue(draft, saved)),
  );
  const liftGuard = useUnsavedGuard(dirty, EDITOR_PARAM);

  /** Whether the draft is now stored. */
  async function saveDraft(): Promise<boolean> {
    const { draft, saved: before, revision, linked, invalid, markSaved } = store.getState();
    const mistake = Object.values(invalid).find(Boolean);
    if (mistake) throw badRequest(mistake);
    const checksAt = draft.checks.findIndex((check) => !checkSchema.safeParse(check).success);
    store.setState({ hasRefusedCheck: checksAt >= 0 });
    if (checksAt >= 0) {
      store.setState({ checksAt });
      throw badRequest('Complete this check, or remove it.');
    }
    if (revision !== undefined && sameValue(draft, before)) return true;
    if (linked && !(await mayTouchOthers(store, linked))) return false;
    let sent = draft;
    const saved = await save(draft, revision).catch(async (error: unknown) => {
      if (linked && isOvertaken(error)) {
        await catchUp(store, linked);
        return save((sent = store.getState().draft), store.getState().revision);
      }
      if (!(error instanceof AppError && error.code === 'conflict')) throw error;
      const note = 'Saving yours replaces that change, which stays in the history.';
      return (await confirm({ title: 'This definition was changed since you opened it', note, confirm: 'Save mine' }))
        ? save(draft)
        : undefined;
    });
    if (!saved) return false;
    markSaved(sent, saved);
    if (store.getState().draft === store.getState().saved) liftGuard();
    onSaved?.(saved);
    return true;
  }

  const { mutate, mutateAsync, isPending } = useMutation({
    mutationFn: saveDraft,
    onError: (error) => toastError(error, 'Not saved'),
  });

  function start() {
    commitTyping();
    if (!isPending) mutate();
  }

  return { dirty, isPending, start, saveNow: () => mutateAsync().catch(() => false) };
}
