import { useEffect } from 'react';
import { useEditorStore, type EditorState } from './editor-store';

/** While a form holds a mistake, saving is refused with it, so that what was typed is not silently left out. */
export function useInvalid(form: keyof EditorState['invalid'], mistake: string | undefined): void {
  const store = useEditorStore();
  useEffect(() => {
    if (mistake === undefined) return;
    const set = (value?: string) => store.setState(({ invalid }) => ({ invalid: { ...invalid, [form]: value } }));
    set(mistake);
    return () => set(undefined);
  }, [store, form, mistake]);
}
