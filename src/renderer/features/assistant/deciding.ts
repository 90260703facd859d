import type { OpenWork, Proposal } from '@shared/assistant/protocol';
import { sameValue } from '@shared/values';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { useMountedEntries } from '../../ui/assistant-context';
import { useConversation, type Decision } from './conversation';

const decide = ({ id }: Proposal, decision: Decision) =>
  useConversation.setState(({ decisions }) => ({ decisions: { ...decisions, [id]: decision } }));

/** The editor whose unsaved work this kind of proposal would change. */
function mountedFor({ kind }: Proposal) {
  const needed = ({ parts: 'definition', edit: 'file' } as Record<string, keyof OpenWork>)[kind];
  return (
    needed && useMountedEntries.getState().mounted.findLast(({ latest }) => latest.current?.editor?.work()[needed])
  );
}

export async function applyProposal(proposal: Proposal): Promise<void> {
  const mounted = mountedFor(proposal);
  const editorNow = () => (mountedFor(proposal) === mounted ? mounted?.latest.current?.editor : undefined);
  const open = editorNow()?.work();
  const { change, ...outcome } = await api('POST assistants/proposals/:id/apply', {
    params: { id: proposal.id },
    body: { open },
  });
  if (!change) {
    void refresh('');
    return decide(proposal, { state: 'applied', ...outcome });
  }
  const editor = editorNow();
  if (!editor || !sameValue(editor.work(), open))
    throw new Error('The editor changed just now, so it was left as it is. Ask again.');
  const takeBack = editor.apply(change);
  function undo() {
    if (!editorNow()) throw new Error('Its editor has been closed since.');
    takeBack();
    // It may have been saved meanwhile, and then the saved one still holds the change.
    decide(proposal, { state: 'undone', message: 'Undone in the editor' });
  }
  decide(proposal, { state: 'applied', ...outcome, undo });
}

export async function undoSavedProposal(proposal: Proposal): Promise<void> {
  await api('POST assistants/proposals/:id/undo', { params: { id: proposal.id } });
  void refresh('');
  decide(proposal, { state: 'undone' });
}

export async function dismissProposal(proposal: Proposal): Promise<void> {
  await api('POST assistants/proposals/:id/delete', { params: { id: proposal.id } });
  decide(proposal, { state: 'dismissed' });
}
