import type { Applied, OpenWork, Proposal } from '@shared/assistant/protocol';
import { sameValue } from '@shared/entities/description';
import { api, itemPath } from '../../api/client';
import { refresh } from '../../api/queries';
import { useConversation, type Decision } from './conversation';
import { mountedEntries } from './page-context';

const pathOf = ({ id }: Proposal) => itemPath('assistants/proposals', id);

const decide = ({ id }: Proposal, decision: Decision) =>
  useConversation.setState(({ decisions }) => ({ decisions: { ...decisions, [id]: decision } }));

/** The editor whose unsaved work this kind of proposal would change. */
function editorFor({ kind }: Proposal) {
  const needed = ({ parts: 'definition', edit: 'file' } as Record<string, keyof OpenWork>)[kind];
  return needed && mountedEntries().findLast(({ editor }) => editor?.work()[needed])?.editor;
}

export async function applyProposal(proposal: Proposal): Promise<void> {
  const open = editorFor(proposal)?.work();
  const { change, ...outcome } = await api.post<Applied>(`${pathOf(proposal)}/apply`, { open });
  if (!change) {
    void refresh('');
    return decide(proposal, { state: 'applied', ...outcome });
  }
  const editor = editorFor(proposal);
  if (!editor || !sameValue(editor.work(), open))
    throw new Error('The editor changed just now, so it was left as it is. Ask again.');
  const takeBack = editor.apply(change);
  function undo() {
    if (!editorFor(proposal)) throw new Error('Its editor is closed.');
    takeBack();
    decide(proposal, { state: 'undone' });
  }
  decide(proposal, { state: 'applied', ...outcome, undo });
}

export async function dismissProposal(proposal: Proposal): Promise<void> {
  await api.post(`${pathOf(proposal)}/delete`);
  decide(proposal, { state: 'dismissed' });
}
