import { Button, TextInput } from '@mantine/core';
import { describeEntity } from '@shared/entities/describe';
import { acts, notifierEntity, type Notifier } from '@shared/entities/notifier';
import { valueOfText } from '@shared/links/payload';
import { exactText } from '@shared/text/json-text';
import { api } from '../../api/client';
import { useApi } from '../../api/queries';
import { DataView } from '../../data-view/data-view';
import type { Column, ItemFormOptions } from '../../data-view/data-view-options';
import { useInputProps, type FieldProps } from '../../form/form-context';
import { toast, toastError } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';
import { SuggestedField } from './suggested-field';

const NOTIFIERS = describeEntity(notifierEntity);

function targetOf({ type, to, device, subsystem, action, task }: Notifier): string {
  if (type === 'command') return `${subsystem} ${action}, on ${device || "the alert's device"}`;
  return (type === 'task' ? task : type === 'email' && to?.join(', ')) || 'A secret address';
}

const COLUMNS: Column<Notifier>[] = [
  { field: 'name' },
  { field: 'type', width: 110 },
  { field: 'to', label: 'Goes to', sortable: false, render: targetOf },
  {
    field: 'id',
    label: 'Test',
    width: 130,
    sortable: false,
    render: (notifier) => !acts(notifier) && <TestButton name={notifier.name} />,
  },
];

function TestButton({ name }: { name: string }) {
  const test = useSubmit({
    mutationFn: () => api('POST notifiers/:id/test', { params: { id: name } }),
    onSuccess: () => toast('Test sent', `The server of ${name} has taken it.`),
    onError: (error) => toastError(error, `The test of ${name} failed`),
  });
  return (
    <Button
      variant="default"
      size="compact-sm"
      aria-label={`Send a test to ${name}`}
      loading={test.isPending}
      onClick={() => test.mutate()}
    >
      Send a test
    </Button>
  );
}

function ActionField(props: FieldProps) {
  const all = useApi('GET fleet/alerts/actions').data ?? [];
  const names =
    props.path === 'subsystem'
      ? all.map(({ subsystem }) => subsystem)
      : all.filter(({ subsystem }) => subsystem === props.siblings?.subsystem).map(({ action }) => action);
  return <SuggestedField {...props} options={names.map((name) => [name])} />;
}

/** `true`, `21.5` and `{"state": "ON"}` are JSON. Anything else is text, also `1.10`, which a number would change. */
function valueTyped(text: string): unknown {
  const value = valueOfText(text);
  return typeof value === 'number' && String(value) !== text ? text : value;
}

function ValueField(props: FieldProps) {
  return (
    <TextInput
      {...useInputProps(props)}
      classNames={{ input: 'mono' }}
      defaultValue={props.value === undefined ? '' : exactText(props.value)}
      onChange={({ currentTarget: { value } }) => props.onChange(value === '' ? undefined : valueTyped(value))}
    />
  );
}

const FORM: ItemFormOptions<Notifier> = {
  initial: { type: 'webhook' },
  customFields: { subsystem: ActionField, action: ActionField, value: ValueField, valueOnClear: ValueField },
};

export default function NotifiersScreen() {
  return (
    <DataView<Notifier>
      entity={NOTIFIERS}
      form={FORM}
      columns={COLUMNS}
      views={['list']}
      order={{ by: 'name', direction: 'asc' }}
      emptyHint="A notifier is where alerts go: a webhook, ntfy, email, a command or a task. Add one, then choose it in a rule."
    />
  );
}
