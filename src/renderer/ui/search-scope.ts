import { useEffect } from 'react';
import { create } from 'zustand';

/** What the top bar's search box searches now. Its text is the `search` query parameter. */
export const useSearchScopeStore = create<{ plural?: string }>(() => ({}));

export function useSearchScope(plural: string): void {
  useEffect(() => {
    useSearchScopeStore.setState({ plural });
    return () => useSearchScopeStore.setState({ plural: undefined });
  }, [plural]);
}
