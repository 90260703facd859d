import { createContext, use, type ComponentType } from 'react';
import type { Access } from '@shared/accounts/permissions';

export interface ScreenDefinition {
  /** Under `/admin/`, in react-router's notation: `devices`, `devices/:name`, `files/*`. */
  path: string;
  /** Make it with `lazy`, so that its code loads only when it is opened. */
  component: ComponentType;
  /** Who is shown it; by default, admins. The core still checks each call. */
  access?: Access;
  /** Lists the screen in the palette. */
  title?: string;
  /** Lets the palette search this list. A hit opens `link`, by default the screen with `?item=`. */
  records?: {
    source: string;
    /** Its hits come before those of other lists, and so Enter takes them. */
    first?: true;
    link?(id: string): string;
  };
}

/** A part of the shell. Alone, a component is for admins. */
type ShellPart = ComponentType | { component: ComponentType; access: Access };

/** What a feature adds to the interface. Each feature's `index.ts` exports one, and `app.tsx` lists them. */
export interface UiFeature {
  screens?: ScreenDefinition[];
  /** Pages outside the admin shell, by absolute path. */
  pages?: { path: string; component: ComponentType }[];
  /** Shown on the settings screen: under the form of the section with that id, or as a section of their own. */
  settingsPanels?: { section: string; label?: string; component: ComponentType }[];
  /** Always mounted in the admin shell: dialogs, watchers. */
  overlays?: ShellPart[];
  /** Mounted at every address, whoever is signed in. */
  rootOverlays?: ComponentType[];
  topBarItems?: ShellPart[];
  /** Docked to the right of the screen; each draws nothing while it is closed. */
  sidePanels?: ShellPart[];
}

export const UiFeatures = createContext<UiFeature[]>([]);

export function useContributions<K extends keyof UiFeature>(kind: K): NonNullable<UiFeature[K]> {
  return use(UiFeatures).flatMap((feature): unknown[] => feature[kind] ?? []) as NonNullable<UiFeature[K]>;
}
