import { createContext, use, useEffect, useMemo } from 'react';
import { useBlocker, type Location } from 'react-router';
import { confirmDiscard } from './confirm';

interface UnsavedWork {
  /** Query parameters that keep the editor open. */
  params: string[];
}

const unsaved = new Set<UnsavedWork>();

/** The unsaved work inside one dialog or editor. */
export type UnsavedScope = Set<UnsavedWork>;

export const UnsavedScopeContext = createContext<UnsavedScope | undefined>(undefined);

export const hasUnsavedWork = () => unsaved.size > 0;

/** Asks if anything in the scope is unsaved. After a yes, nothing asks about it again. */
export async function mayDiscard(scope: UnsavedScope = unsaved): Promise<boolean> {
  if ([...scope].some((work) => unsaved.has(work)) && !(await confirmDiscard())) return false;
  for (const work of scope) unsaved.delete(work);
  return true;
}

/**
 * While `dirty`, leaving the page, closing the window or the dialog around it, or changing one of `params` asks first.
 * The returned function lifts the guard at once, for navigating right after a save.
 */
export function useUnsavedGuard(dirty: boolean, ...params: string[]): () => void {
  const names = params.join(' ');
  const work = useMemo(() => ({ params: names.split(' ') }), [names]);
  const scope = use(UnsavedScopeContext);
  useEffect(() => {
    if (dirty) for (const set of [unsaved, scope]) set?.add(work);
    return () => [unsaved, scope].forEach((set) => set?.delete(work));
  }, [dirty, work, scope]);
  return () => void unsaved.delete(work);
}

function leaves(work: UnsavedWork, from: Location, to: Location): boolean {
  const [before, after] = [new URLSearchParams(from.search), new URLSearchParams(to.search)];
  return from.pathname !== to.pathname || work.params.some((name) => before.get(name) !== after.get(name));
}

/** Mounted once, since the router takes a single blocker. */
export function useUnsavedQuestion(): void {
  const blocker = useBlocker(({ currentLocation, nextLocation }) =>
    [...unsaved].some((work) => leaves(work, currentLocation, nextLocation)),
  );
  useEffect(() => {
    if (blocker.state === 'blocked')
      void confirmDiscard().then((discard) => (discard ? blocker.proceed() : blocker.reset()));
  }, [blocker]);

  useEffect(() => {
    const ask = (event: BeforeUnloadEvent) => hasUnsavedWork() && event.preventDefault();
    addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, []);
}
