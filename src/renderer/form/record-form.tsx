import { Button, Stack } from '@mantine/core';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { fieldNames, type FieldSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { AppError } from '@shared/api/errors';
import { mergeFields } from '@shared/records/merge';
import { valueAt } from '@shared/records/search';
import { sameValue } from '@shared/values';
import { confirmDiscard } from '../ui/confirm';
import { ErrorAlert } from '../ui/error-alert';
import { useUnsavedGuard } from '../ui/unsaved-work';
import { useSubmit } from '../ui/use-submit';
import { ConflictPanel, type Conflict } from './conflict-panel';
import type { CustomFields } from './form-context';
import classes from './form.module.css';
import { inFormWords } from './in-form-words';
import { SchemaForm } from './schema-form';

interface Props<Saved> {
  schema: FieldSchema;
  /** A later `_revision` of it is taken over while nothing is typed. */
  initial: Fields;
  mode: 'add' | 'edit';
  /** Gets the values with the `_revision` that they build on. When editing, an emptied field is `null`. */
  save(values: Fields): Promise<Saved>;
  onSaved(saved: Saved): void;
  onCancel?(): void;
  onDirtyChange?(dirty: boolean): void;
  /** Query parameters that keep this form open. */
  keptBy?: string[];
  customFields?: CustomFields;
  submitLabel?: string;
  errorPrefix?: string;
  /** The buttons stay in view at the bottom of a dialog. */
  inDialog?: boolean;
  /** Below the fields, given what they hold now. */
  children?(values: Fields): ReactNode;
}

/** A form that saves: errors above it and on its fields, the unsaved-changes question, and edit conflicts. */
export function RecordForm<Saved>(props: Props<Saved>) {
  const {
    schema,
    initial,
    mode,
    save,
    onSaved,
    onCancel,
    onDirtyChange,
    keptBy = [],
    customFields,
    inDialog,
    children,
  } = props;
  const [base, setBase] = useState(initial);
  const [values, setValues] = useState(initial);
  const [conflict, setConflict] = useState<Conflict>();
  const top = useRef<HTMLDivElement>(null);
  const editable = fieldNames(schema, (field) => !field.readOnly);
  const dirty = !sameValue(base, values);
  const [seenRevision, setSeenRevision] = useState(initial._revision);
  if (!dirty && seenRevision !== initial._revision) {
    setSeenRevision(initial._revision);
    setBase(initial);
    setValues(initial);
  }
  const liftGuard = useUnsavedGuard(dirty, ...keptBy);
  const reportDirty = useEffectEvent((now: boolean) => onDirtyChange?.(now));
  useEffect(() => reportDirty(dirty), [dirty]);

  async function saveOver(stored: Fields, draft: Fields): Promise<Saved> {
    const cleared =
      mode === 'edit' ? editable.filter((name) => stored[name] !== undefined && draft[name] === undefined) : [];
    try {
      const named = editable.flatMap((name) => (draft[name] === undefined ? [] : [[name, draft[name]]]));
      return await save({
        ...Object.fromEntries([...named, ...cleared.map((name) => [name, null])]),
        _revision: stored._revision,
      });
    } catch (error) {
      const theirs =
        error instanceof AppError &&
        error.code === 'conflict' &&
        (valueAt(error.extra, 'details.current') as Fields | undefined);
      if (!theirs || theirs._revision === stored._revision) throw error;
      const { merged, taken, clashes } = mergeFields(editable, stored, draft, theirs);
      // Only bookkeeping moved, such as the time of a sign-in.
      if (taken.length + clashes.length === 0) return saveOver(theirs, merged);
      setBase(theirs);
      setValues(merged);
      setConflict({ ours: draft, theirs, taken, clashes });
      throw error;
    }
  }

  const submit = useSubmit({
    mutationFn: (draft: Fields) => saveOver(base, draft),
    onSuccess(saved, draft) {
      liftGuard();
      setBase(draft);
      setConflict(undefined);
      onSaved(saved);
    },
    onError: () => top.current?.scrollIntoView({ block: 'nearest' }),
  });
  const failure = submit.error instanceof AppError ? submit.error : undefined;

  async function cancel() {
    if (dirty && !(await confirmDiscard())) return;
    liftGuard();
    onCancel?.();
  }

  return (
    <form
      noValidate
      onSubmit={(event) => {
        // React passes on the submit of a dialog that was opened from inside this form.
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        submit.mutate(values);
      }}
    >
      <div ref={top} style={{ scrollMarginTop: 80 }} />
      <Stack>
        {conflict && <ConflictPanel conflict={conflict} schema={schema} value={values} onChange={setValues} />}
        {submit.error && !(conflict && failure?.code === 'conflict') && (
          <ErrorAlert error={inFormWords(submit.error, schema)} prefix={props.errorPrefix ?? ''} />
        )}
        <SchemaForm
          schema={schema}
          value={values}
          onChange={setValues}
          mode={mode}
          errors={failure?.extra.fieldErrors}
          customFields={customFields}
        />
        {children?.(values)}
        <div className={inDialog ? classes.footer : undefined}>
          {onCancel && (
            <Button variant="default" onClick={cancel}>
              Cancel
            </Button>
          )}
          <Button
            type="submit"
            loading={submit.isPending}
            // A save can be over before the second click of a double click.
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            {props.submitLabel ?? (mode === 'add' ? 'Create' : 'Save')}
          </Button>
        </div>
      </Stack>
    </form>
  );
}
