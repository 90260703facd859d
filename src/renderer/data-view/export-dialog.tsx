import { Button, Checkbox, Group, Modal, SegmentedControl, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { EntityDescription } from '@shared/entities/description';
import { download } from '../api/client';
import { ErrorAlert } from '../ui/error-alert';
import { plural } from '../ui/format';
import { OnlyFor } from '../ui/only-for';
import type { ListParams } from './use-list-params';

interface Props {
  entity: EntityDescription;
  query: ListParams['query'];
  total: number;
  onClose(): void;
}

export function ExportDialog({ entity, query: { search, orderBy, orderDirection }, total, onClose }: Props) {
  const [format, setFormat] = useState<'csv' | 'json'>('csv');
  const [secrets, setSecrets] = useState(false);
  const downloading = useMutation({
    mutationFn: () =>
      download('GET records/:entity/export', {
        params: { entity: entity.recordsName ?? entity.name },
        query: { search, orderBy, orderDirection, format, secrets },
      }),
    onSuccess: onClose,
  });
  return (
    <Modal opened onClose={onClose} title={`Export ${entity.plural}`}>
      <Stack>
        {downloading.error && <ErrorAlert error={downloading.error} />}
        <Text size="sm">
          {plural(total, entity.singular, entity.plural)}
          {search && `, matching “${search}”`}.
        </Text>
        <SegmentedControl
          aria-label="Format"
          value={format}
          onChange={setFormat}
          data={[
            { value: 'csv', label: 'CSV' },
            { value: 'json', label: 'JSON' },
          ]}
        />
        <OnlyFor access="admin">
          <Checkbox
            label="Include secrets"
            description="Such as Wi-Fi and broker passwords. Users' passwords are never exported."
            checked={secrets}
            onChange={(event) => setSecrets(event.currentTarget.checked)}
          />
        </OnlyFor>
        <Group justify="flex-end">
          <Button loading={downloading.isPending} onClick={() => downloading.mutate()}>
            Download
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
