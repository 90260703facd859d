import { Button, Checkbox, Group, SegmentedControl, Select, Stack, Textarea, TextInput } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import type { Publication } from '@shared/entities/saved-command';
import { api } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { askName } from '../../ui/ask-name';
import { ErrorAlert } from '../../ui/error-alert';
import { Form } from '../../ui/form';
import { FormDialog } from '../../ui/form-dialog';
import { IconButton } from '../../ui/icon-button';
import { attempt, toast } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';

const SAVED = 'savedcommands';
const MONOSPACE = { input: 'mono' };

export function PublishDialog({ initial, onClose }: { initial: { topic: string; payload: string }; onClose(): void }) {
  const [message, setMessage] = useState<Publication>({ ...initial, qos: 0, retain: false });
  const [savedName, setSavedName] = useState<string | null>(null);
  /** The payload that closing would not lose: it was given, published or saved. */
  const [kept, setKept] = useState(initial.payload);
  const saved = useApi('GET savedcommands', { query: { all: true, orderBy: 'name' } }).data?.items ?? [];
  const change = (fields: Partial<Publication>) => setMessage({ ...message, ...fields });
  const publish = useSubmit({
    mutationFn: () => api('POST messages', { body: message }),
    onSuccess() {
      setKept(message.payload);
      toast('Published', message.topic);
    },
  });

  function load(name: string | null) {
    setSavedName(name);
    const command = saved.find(({ id }) => id === name);
    if (!command) return;
    setKept(command.payload);
    change({ topic: command.topic, payload: command.payload, qos: command.qos, retain: command.retain });
  }
  async function save() {
    const name = await askName({ title: 'Save this command', label: 'Name', confirm: 'Save' });
    if (!name) return;
    const body = { ...message, name };
    const { id } = await (name === savedName
      ? api('POST savedcommands/:id', { params: { id: name }, body })
      : api('POST savedcommands', { body }));
    await refresh(SAVED);
    setKept(message.payload);
    setSavedName(id);
  }
  async function forget(name: string) {
    await api('POST savedcommands/:id/delete', { params: { id: name } });
    await refresh(SAVED);
    setSavedName(null);
  }

  return (
    <FormDialog title="Publish a message" size={520} dirty={message.payload !== kept} onClose={onClose}>
      <Form onSubmit={publish.mutate}>
        <Stack gap="sm">
          {publish.error && <ErrorAlert error={publish.error} prefix="" />}
          {saved.length > 0 && (
            <Group gap="xs" align="flex-end" wrap="nowrap">
              <Select
                flex={1}
                searchable
                label="Saved commands"
                placeholder="Choose one"
                data={saved.map(({ id }) => id)}
                value={savedName}
                onChange={load}
              />
              {savedName && (
                <IconButton
                  label="Delete this saved command"
                  icon={IconTrash}
                  size="lg"
                  onClick={() => attempt(() => forget(savedName))}
                />
              )}
            </Group>
          )}
          <TextInput
            data-autofocus
            label="Topic"
            placeholder="demo/switch/relay/command"
            classNames={MONOSPACE}
            value={message.topic}
            onChange={({ target }) => change({ topic: target.value })}
          />
          <Textarea
            label="Payload"
            rows={5}
            resize="vertical"
            classNames={MONOSPACE}
            value={message.payload}
            onChange={({ target }) => change({ payload: target.value })}
          />
          <Group justify="space-between" gap="sm">
            <Group gap="sm">
              <SegmentedControl
                size="xs"
                aria-label="Quality of service"
                data={['QoS 0', 'QoS 1']}
                value={`QoS ${message.qos}`}
                onChange={(level) => change({ qos: level === 'QoS 1' ? 1 : 0 })}
              />
              <Checkbox
                label="Retain"
                checked={message.retain}
                onChange={({ target }) => change({ retain: target.checked })}
              />
            </Group>
            <Group gap="xs">
              <Button variant="default" disabled={!message.topic} onClick={() => attempt(save)}>
                Save
              </Button>
              <Button type="submit" loading={publish.isPending}>
                Publish
              </Button>
            </Group>
          </Group>
        </Stack>
      </Form>
    </FormDialog>
  );
}
