import { createContext, use, type ComponentType } from 'react';
import type { FieldSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import type { FieldErrors } from '@shared/api/errors';

/** `view` shows the inputs locked; `preview` is a compact summary, as on a card. */
export type FormMode = 'view' | 'edit' | 'add' | 'preview';

export interface FieldProps {
  /** Dotted, from the form's root. */
  path: string;
  label: string;
  /** Already resolved. */
  schema: FieldSchema;
  value: unknown;
  /** `undefined` leaves the field out. */
  onChange(value: unknown): void;
  required?: boolean;
  locked?: boolean;
  /** The object that holds this field. */
  siblings?: Fields;
  /** The label is for screen readers only, as in the rows of a list. */
  bare?: boolean;
}

/** Replaces the generated input of the field at a dotted path. */
export type CustomFields = Record<string, ComponentType<FieldProps>>;

interface FormState {
  root: FieldSchema;
  mode: FormMode;
  errors?: FieldErrors;
  customFields?: CustomFields;
  /** Fields nest, so those that hold others get the dispatcher from here and not by an import cycle. */
  Field: ComponentType<FieldProps>;
}

export const FormContext = createContext<FormState | undefined>(undefined);

export const useFormState = () => use(FormContext)!;

export const childPath = (path: string, key: string | number) => (path ? `${path}.${key}` : String(key));

/** The props that every Mantine input shares. */
export function useInputProps({ path, label, schema, required, locked, bare }: FieldProps) {
  const { errors, mode } = useFormState();
  return {
    ...(bare ? { 'aria-label': label } : { label }),
    description: bare ? undefined : (schema.hint ?? schema.description),
    error: errors?.[path]?.join(', '),
    withAsterisk: required && !locked && !(schema.writeOnly && mode === 'edit'),
    readOnly: locked,
    variant: locked ? 'filled' : 'default',
    inputWrapperOrder: ['label', 'input', 'error', 'description'] as ('label' | 'input' | 'error' | 'description')[],
  };
}
