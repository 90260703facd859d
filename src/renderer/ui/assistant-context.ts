import { useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { ContextText, EditorChange, OpenWork } from '@shared/assistant/protocol';

export interface SlashCommand {
  /** Without the slash. */
  name: string;
  description: string;
  /** What must follow the name, such as `part`. */
  argument?: string;
  /** The question that it stands for. */
  prompt(argument: string): string;
  mode?: 'search' | 'code';
}

/** What a mounted page or editor tells the assistant. Nothing is generated until a question is asked. */
export interface ContextEntry extends Pick<ContextText, 'id' | 'keep' | 'file'> {
  label: string;
  generate(): string;
  generateCommand?(): SlashCommand[];
  /** For an editor: its unsaved work, and how it takes an applied proposal. `apply` answers with a way to undo it. */
  editor?: { work(): OpenWork; apply(change: EditorChange): () => void };
}

interface Mounted {
  id: string;
  label: string;
  latest: { current: ContextEntry | undefined };
}

/** In the order of mounting. */
export const useMountedEntries = create<{ mounted: Mounted[] }>(() => ({ mounted: [] }));

export function useAssistantContext(entry: ContextEntry | undefined): void {
  const latest = useRef(entry);
  useEffect(() => {
    latest.current = entry;
  });
  const { id, label } = entry ?? {};
  useEffect(() => {
    if (id === undefined || label === undefined) return undefined;
    const own = { id, label, latest };
    useMountedEntries.setState(({ mounted }) => ({ mounted: [...mounted, own] }));
    return () => useMountedEntries.setState(({ mounted }) => ({ mounted: mounted.filter((each) => each !== own) }));
  }, [id, label]);
}

/** A command that asks a fixed question, with whatever the user adds to it. */
export const askCommand = (name: string, description: string, question: string): SlashCommand => ({
  name,
  description,
  prompt: (more) => `${question} ${more}`.trim(),
});

/** Thrown by an undo that would take later work with it. */
export const changedSince = () => new Error("The editor has changed since. Use the editor's own undo.");
