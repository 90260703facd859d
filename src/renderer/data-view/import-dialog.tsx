import { Button, Checkbox, FileButton, Group, Modal, NativeSelect, Stack, Text } from '@mantine/core';
import { IconFileUpload } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useRef, useState, type ReactNode } from 'react';
import type { QueryOf } from '@shared/api/route-types';
import { fieldNames, type EntityDescription } from '@shared/entities/description';
import type { ImportReport } from '@shared/records/record-import';
import { api } from '../api/client';
import { DialogButtons } from '../ui/dialog-buttons';
import { ErrorAlert } from '../ui/error-alert';
import { plural } from '../ui/format';
import { Remote } from '../ui/remote';
import { toast } from '../ui/toasts';
import { useSubmit } from '../ui/use-submit';
import { ImportPreview } from './import-preview';

const DECIMAL_MARKS = [
  { value: '', label: 'Decimal mark: from the file' },
  { value: '.', label: 'Decimal point (1,234.5)' },
  { value: ',', label: 'Decimal comma (1.234,5)' },
];

interface Props {
  entity: EntityDescription;
  onClose(): void;
  /** For a list with an import of its own. The file is checked again whenever `key` changes. */
  upload?: { key: unknown; send(file: File, query: QueryOf<'POST records/:entity/import'>): Promise<ImportReport> };
  /** In place of the list of columns. */
  children?: ReactNode;
}

export function ImportDialog({ entity, onClose, upload, children }: Props) {
  const [chosen, setChosen] = useState<{ file: File; turn: number }>();
  const [overwrite, setOverwrite] = useState(false);
  const [decimal, setDecimal] = useState('');
  const forgetChoice = useRef<() => void>(null);
  function send(commit: boolean) {
    const query = { commit, overwrite, decimal: (['.', ','] as const).find((mark) => mark === decimal) };
    const body = chosen!.file;
    return (
      upload?.send(body, query) ??
      api('POST records/:entity/import', { params: { entity: entity.recordsName ?? entity.name }, query, body })
    );
  }
  const preview = useQuery({
    queryKey: ['import', chosen?.turn, overwrite, decimal, upload?.key],
    queryFn: () => send(false),
    enabled: !!chosen,
    gcTime: 0,
  });
  const commit = useSubmit({
    mutationFn: () => send(true),
    onSuccess({ creates, updates }) {
      toast(`Imported ${plural(creates + updates, entity.singular, entity.plural)}`);
      onClose();
    },
  });
  function choose(file: File | null) {
    if (file) setChosen((before) => ({ file, turn: (before?.turn ?? 0) + 1 }));
    commit.reset();
    // So that the same file can be chosen again once it is mended.
    forgetChoice.current?.();
  }
  const columns = fieldNames(entity.schema, (field) => !field.readOnly && !field.hidden);

  return (
    <Modal opened onClose={onClose} title={`Import ${entity.plural}`} size={820}>
      <Stack>
        {children ?? (
          <Text size="sm" c="dimmed">
            A CSV or JSON file with any of these columns: <span className="mono">{columns.join(', ')}</span>
          </Text>
        )}
        <Group>
          <FileButton onChange={choose} resetRef={forgetChoice} accept=".csv,.tsv,.txt,.json,.jsonl">
            {(props) => (
              <Button variant="default" leftSection={<IconFileUpload size={14} />} {...props}>
                {chosen?.file.name ?? 'Choose a file'}
              </Button>
            )}
          </FileButton>
          <NativeSelect
            size="xs"
            aria-label="Decimal mark"
            data={DECIMAL_MARKS}
            value={decimal}
            onChange={(event) => setDecimal(event.currentTarget.value)}
          />
          <Checkbox
            label="Update records whose id exists"
            checked={overwrite}
            onChange={(event) => setOverwrite(event.currentTarget.checked)}
          />
        </Group>
        {commit.error && <ErrorAlert error={commit.error} />}
        {chosen && <Remote query={preview}>{(report) => <ImportPreview report={report} entity={entity} />}</Remote>}
        <DialogButtons onCancel={onClose}>
          <Button disabled={preview.data?.errorCount !== 0} loading={commit.isPending} onClick={() => commit.mutate()}>
            Import
          </Button>
        </DialogButtons>
      </Stack>
    </Modal>
  );
}
