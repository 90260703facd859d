import { createContext, use, type ComponentType } from 'react';
import type { Place, Source } from '@shared/files/flow/edit-flow';
import type { FlowList } from '@shared/files/flow/flow';
import type { PaletteEntry } from '@shared/files/flow/palette';

export type Dragged = { entry: PaletteEntry } | { from: Place };

interface FlowState {
  source: Source;
  palette: PaletteEntry[];
  /** In a long file, functions start folded. */
  startsFolded: boolean;
  change(text: string): void;
  /** Adds or moves what is dragged or chosen. A refusal becomes a toast. */
  put(what: Dragged, to: Place): void;
  dragged?: Dragged;
  setDragged(dragged?: Dragged): void;
  /** Marks the node after which a click on the palette adds. */
  select(start: number): void;
  selected?: number;
  /** Nodes hold lists, so they get the component from here and not by an import cycle. */
  List: ComponentType<{ list: FlowList }>;
}

export const FlowContext = createContext<FlowState | undefined>(undefined);

export const useFlow = () => use(FlowContext)!;
