import { createContext, use, type ReactNode } from 'react';
import type { DeclaredId } from '@shared/definitions/esphome/declared-ids';
import type { Fault } from '@shared/definitions/esphome/faults';
import type { Field, Path } from '@shared/definitions/esphome/field';

export interface SettingProps {
  field: Field;
  value: unknown;
  path: Path;
  label: string;
}

export interface Settings {
  /** What a reference can name. */
  ids: DeclaredId[];
  faults: Fault[];
  /** Undefined clears the setting. */
  set(path: Path, value: unknown): void;
  /** Draws a setting in place of the form. Undefined leaves it to the form, and null hides it. */
  override?(setting: SettingProps): ReactNode;
  /** Keeps a file with the definition, and gives the path by which a setting names it. */
  addFile?(file: File): Promise<string>;
}

export const SettingsContext = createContext<Settings | undefined>(undefined);

export const useSettings = () => use(SettingsContext)!;

export const isWithin = (inner: Path, outer: Path) => outer.every((step, at) => inner[at] === step);

export const faultAt = (faults: Fault[], path: Path) =>
  faults.find((fault) => fault.path.length === path.length && isWithin(fault.path, path))?.message;
