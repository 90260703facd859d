import { createContext, use } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { Check } from '@shared/checks/check';
import { findBoard } from '@shared/definitions/boards/find-board';
import { checkDesign } from '@shared/definitions/checks/check-design';
import type { Problem } from '@shared/definitions/checks/problem';
import { designOf, type Design } from '@shared/definitions/design';
import { keyOfPart, type Part } from '@shared/definitions/part';
import type { Setting } from '@shared/definitions/settings';
import type { Wire } from '@shared/definitions/wires';
import type { DeviceDefinition, FolderLink } from '@shared/entities/device-definition';
import { notFound } from '@shared/api/errors';
import { sameValue } from '@shared/values';
import { withPositions } from '../canvas/layout';
import type { RuleFocus } from '../rules/rule-focus';
import type { Hardware } from '../use-hardware';

type Config = NonNullable<DeviceDefinition['config']>;
export type Draft = Pick<DeviceDefinition, 'name' | 'board' | 'sdk'> & {
  yaml: string;
  config: Config;
  checks: Check[];
  sharedImage: boolean;
  settings: Setting[];
};

type Stored = DeviceDefinition & { _revision: number };

/** What is being dragged: one pin of a part, which may still be in the palette, or a pin of the board or an expander. */
type Wiring = { part: Part; param: string } | { gpio: Wire };

export interface EditorState {
  hardware: Hardware;
  draft: Draft;
  design: Design;
  problems: Problem[];
  saved: Draft;
  /** Of the stored definition; absent while there is none. */
  revision?: number;
  linked?: FolderLink;
  /** A text with both sides of a clash, for the File tab to start from. */
  unsettled?: string;
  past: Draft[];
  future: Draft[];
  /** Goes up whenever the draft is replaced from outside the forms, so that they drop what was typed. */
  epoch: number;
  /** Indexes of parts. */
  selected: number[];
  selectedWire?: { part: number; param: string };
  ruleFocus?: RuleFocus;
  wiring?: Wiring;
  /** What was typed but is not valid, and so is not in the draft, by the form that holds it. */
  invalid: { name?: string; part?: string; rule?: string; setting?: string; yaml?: string };
  tab: 'yaml' | 'source' | 'supplies';
  /** The check that is open, while their dialog is. */
  checksAt?: number;
  /** The last save was refused for a check, so their mistakes are marked. */
  hasRefusedCheck?: boolean;
  /** Where the hand-written YAML was last asked to put its cursor. */
  shownLine?: { line: number };
  showLine(line: number): void;
  /** Changes with the same `gesture` that follow each other quickly are undone as one. */
  change(changes: Partial<Draft>, gesture?: string): void;
  changeConfig(changes: Partial<Config>, gesture?: string): void;
  changeParts(parts: Part[], gesture?: string): void;
  select(indexes: number[]): void;
  undo(): void;
  redo(): void;
  markSaved(sent: Draft, stored: Stored): void;
  /** For when the stored definition has changed under the editor. `draft` is the unsaved work on top of that. */
  rebase(stored: Stored, draft?: Draft): void;
}

const UNDO_STEPS = 200;
const GESTURE_MS = 1500;

export const draftOf = ({
  name,
  board,
  sdk,
  yaml = '',
  config = { components: [] },
  checks = [],
  sharedImage = false,
  settings = [],
}: DeviceDefinition): Draft => ({
  name,
  board,
  sdk,
  yaml,
  config,
  checks,
  sharedImage,
  settings,
});

export function designIn(hardware: Hardware, definition: DeviceDefinition): Design {
  const found = findBoard(definition.board, hardware);
  if (!found) throw notFound(`There is no device board "${definition.board}"`);
  return designOf(definition, found.board, found.core);
}

export function createEditorStore(initial: DeviceDefinition & { _revision?: number }, hardware: Hardware) {
  function derive(given: Draft) {
    const unplaced = designIn(hardware, given);
    const design = { ...unplaced, parts: withPositions(unplaced) };
    const draft =
      design.parts === given.config.components
        ? given
        : {
            ...given,
            config: {
              ...given.config,
              components: design.parts,
              ...(design.imported && { imported: design.imported }),
            },
          };
    return { draft, design, problems: checkDesign(design) };
  }

  const start = derive(draftOf(initial));
  let last: { gesture?: string; at: number } = { at: 0 };

  return createStore<EditorState>((set, get) => {
    function jumpTo(draft: Draft, history: Pick<EditorState, 'past' | 'future'>) {
      last = { at: 0 };
      set({ ...show(draft), ...history, epoch: get().epoch + 1 });
    }

    /** Parts have no ids, so a selection holds only while their number does. */
    function show(draft: Draft) {
      const shown = derive(draft);
      const [before, after] = [get().design.parts, shown.design.parts];
      const keys = new Set(before.length === after.length ? get().selected.map((at) => keyOfPart(before, at)) : []);
      const selected = keys.size > 0 ? [...after.keys()].filter((at) => keys.has(keyOfPart(after, at))) : [];
      return { ...shown, selected, selectedWire: undefined };
    }

    return {
      ...start,
      hardware,
      saved: start.draft,
      revision: initial._revision,
      linked: initial.linked,
      past: [],
      future: [],
      epoch: 0,
      selected: [],
      invalid: {},
      tab: 'yaml',
      showLine: (line) => set({ shownLine: { line }, tab: 'source', selected: [], checksAt: undefined }),
      change(changes, gesture) {
        const { draft, past } = get();
        const continues = gesture !== undefined && gesture === last.gesture && Date.now() - last.at < GESTURE_MS;
        last = { gesture, at: Date.now() };
        set({
          ...show({ ...draft, ...changes }),
          past: continues ? past : [...past.slice(-UNDO_STEPS), draft],
          future: [],
        });
      },
      changeConfig: (changes, gesture) => get().change({ config: { ...get().draft.config, ...changes } }, gesture),
      changeParts: (components, gesture) => get().changeConfig({ components }, gesture),
      select: (selected) => set({ selected, selectedWire: undefined, ruleFocus: undefined }),
      undo() {
        const { past, draft, future } = get();
        if (past.length > 0) jumpTo(past.at(-1)!, { past: past.slice(0, -1), future: [draft, ...future] });
      },
      redo() {
        const { past, draft, future } = get();
        if (future.length > 0) jumpTo(future[0]!, { past: [...past, draft], future: future.slice(1) });
      },
      markSaved(sent, stored) {
        last = { at: 0 };
        // What was changed while the save was under way stays, as unsaved work.
        if (get().draft !== sent) return set({ saved: sent, revision: stored._revision });
        const shown = show(draftOf(stored));
        set({ ...shown, saved: shown.draft, revision: stored._revision, linked: stored.linked });
      },
      rebase(stored, draft) {
        const saved = derive(draftOf(stored)).draft;
        set({ revision: stored._revision, linked: stored.linked });
        if (sameValue(saved, get().saved)) return;
        // An undo would take the other side's change back too. A part's form would keep its old values.
        set({ ...show(draft ?? saved), saved, past: [], future: [], epoch: get().epoch + get().selected.length });
      },
    };
  });
}

export type EditorStore = StoreApi<EditorState>;

export const EditorContext = createContext<EditorStore | undefined>(undefined);

export const useEditorStore = () => use(EditorContext)!;

export const useEditor = <T>(selector: (state: EditorState) => T): T => useStore(useEditorStore(), selector);
