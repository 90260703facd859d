import { cut } from '@shared/assistant/budget';
import { MAX_CONTEXT_ENTRIES, PRODUCT, type ContextText, type OpenWork } from '@shared/assistant/protocol';
import { redactor } from '@shared/secrets/redactor';
import { useMountedEntries, type ContextEntry } from '../../ui/assistant-context';
import { useConversation } from './conversation';

/** Keeps a request under the core's limit. The far smaller budget is the core's to apply. */
const MOST_PAGE_CHARACTERS = 600_000;

const root: ContextEntry = {
  id: 'root',
  label: 'Wirebench',
  generate: () => `${PRODUCT}\nThe user is on "${document.title.replace(/ · Wirebench$/, '')}" (${location.pathname}).`,
};

/** The latest of each id, so that a dialog's entry stands in for the same one of the page behind it. */
export function mountedEntries(): ContextEntry[] {
  const entries = useMountedEntries.getState().mounted.flatMap(({ latest }) => latest.current ?? []);
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()].slice(1 - MAX_CONTEXT_ENTRIES);
}

/** Those that the user has not switched off. */
export const sharedEntries = () =>
  mountedEntries().filter(({ id }) => !useConversation.getState().withheld.includes(id));

export function pageContext(): { context: ContextText[]; open: OpenWork } {
  const entries = [root, ...sharedEntries()];
  const context = entries.map(({ id, keep, file, generate }) => {
    const text = cut(redactor.text(generate(), file), Math.floor(MOST_PAGE_CHARACTERS / entries.length), keep).text;
    return { id: id.slice(0, 300), keep, file, text };
  });
  return { context, open: Object.assign({}, ...entries.map(({ editor }) => editor?.work())) as OpenWork };
}
