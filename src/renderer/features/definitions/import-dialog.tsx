import { Button, FileInput, Stack, Textarea, TextInput } from '@mantine/core';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { DialogButtons } from '../../ui/dialog-buttons';
import { ErrorAlert } from '../../ui/error-alert';
import { Form } from '../../ui/form';
import { FormDialog } from '../../ui/form-dialog';
import { plural } from '../../ui/format';
import { toast } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';
import { readTextFile } from './read-text-file';

export function ImportDialog({ onClose }: { onClose(created?: { id: string }): void }) {
  const [name, setName] = useState('');
  const [file, setFile] = useState<File | null>(null);
  const [pasted, setPasted] = useState('');
  const importing = useSubmit({
    mutationFn: async () =>
      api('POST imports/esphome', { body: { name, yaml: file ? await readTextFile(file) : pasted } }),
    onSuccess(created) {
      toast(
        'Device definition created',
        `${created.id}, with ${plural(created.config?.components.length ?? 0, 'part')}`,
      );
      void refresh('devicedefinitions');
      // Or the editor's opening would ask about it.
      flushSync(() => setPasted(''));
      onClose(created);
    },
  });

  function choose(chosen: File | null) {
    setFile(chosen);
    if (chosen && !name) setName(chosen.name.replace(/\.ya?ml$/i, ''));
  }

  return (
    <FormDialog title="Import ESPHome YAML" size={620} dirty={pasted !== ''} onClose={() => onClose()}>
      <Form onSubmit={importing.mutate}>
        <Stack>
          {importing.error && <ErrorAlert error={importing.error} prefix="" />}
          <FileInput
            label="File"
            placeholder="Choose a .yaml file"
            accept=".yaml,.yml"
            clearable
            value={file}
            onChange={choose}
          />
          {!file && (
            <Textarea
              label="Or paste it"
              rows={8}
              spellCheck={false}
              classNames={{ input: 'mono' }}
              value={pasted}
              onChange={(event) => setPasted(event.currentTarget.value)}
            />
          )}
          <TextInput label="Name" required value={name} onChange={(event) => setName(event.currentTarget.value)} />
          <DialogButtons onCancel={onClose}>
            <Button type="submit" loading={importing.isPending} disabled={!file && !pasted}>
              Import
            </Button>
          </DialogButtons>
        </Stack>
      </Form>
    </FormDialog>
  );
}
