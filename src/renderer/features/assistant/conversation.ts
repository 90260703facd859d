import { create } from 'zustand';
import type { AnswerEvent, Applied, Question } from '@shared/assistant/protocol';
import { useSession } from '../../api/session';

export interface Turn {
  id: number;
  /** As typed, such as `/add a relay`. */
  typed: string;
  /** What the model is asked. Absent for a command that the page answers itself. */
  question?: { content: string; mode: Question['mode'] };
  events: AnswerEvent[];
  state: 'answering' | 'stopped' | 'ended';
}

export type Decision =
  | { state: 'dismissed' | 'undone'; message?: string }
  | ({ state: 'applied'; undo?(): void } & Pick<Applied, 'message' | 'link' | 'canUndo'>);

interface Conversation {
  isOpen: boolean;
  turns: Turn[];
  /** By proposal id. */
  decisions: Record<string, Decision>;
  /** Ids of the context entries that the user has switched off. */
  withheld: string[];
  draft: string;
}

const STORAGE_KEY = 'wirebench.assistant.1';
const EMPTY: Conversation = { isOpen: false, turns: [], decisions: {}, withheld: [], draft: '' };

export const useConversation = create<Conversation>(() => ({
  ...EMPTY,
  ...(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}') as Partial<Conversation>),
}));

export const setOpen = (isOpen: boolean) => useConversation.setState({ isOpen });

// Kept over a reload of this tab. Saving only now spares a write for each word of an answer.
addEventListener('pagehide', () => {
  const state = useConversation.getState();
  const turns = state.turns.map((turn) => (turn.state === 'answering' ? { ...turn, state: 'stopped' } : turn));
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...state, turns }));
});

// The next person to sign in must not read it.
useSession.subscribe(({ token }) => {
  if (token) return;
  sessionStorage.removeItem(STORAGE_KEY);
  useConversation.setState(EMPTY);
});
