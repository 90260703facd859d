import { Badge, Tooltip } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import PQueue from 'p-queue';
import type { AnswerOf } from '@shared/api/route-types';
import { checksLabel } from '@shared/definitions/checks/problem';
import { api } from '../../api/client';

export type Checks = AnswerOf<'POST devicedefinitions/:name/check'>;

const questions = new PQueue({ concurrency: 1 });

/** One at a time: each takes seconds, and a page of them would use up the browser's connections. */
function askEsphome(name: string, signal: AbortSignal): Promise<Checks> {
  return questions.add(() => api('POST devicedefinitions/:name/check', { params: { name }, signal }));
}

/** Says "No errors" only on ESPHome's word, which it asks for if that is missing. */
export function ChecksBadge({ row }: { row: Checks & { id: string; created: string; _revision: number } }) {
  const asking = useQuery({
    queryKey: ['definition check', row.id, row.created, row._revision],
    queryFn: ({ signal }) => askEsphome(row.id, signal),
    enabled: row.errors === 0 && !row.checkedByEsphome,
    gcTime: 0,
  });
  const { errors, checkedByEsphome } = asking.isEnabled ? (asking.data ?? row) : row;
  const label = checksLabel(errors, checkedByEsphome);
  if (errors > 0 || checkedByEsphome) return <Badge color={errors > 0 ? 'red' : 'teal'}>{label}</Badge>;
  return (
    <Tooltip label="Wirebench's own checks pass. ESPHome has not seen it yet: open it to see why.">
      <Badge color="gray">{asking.isFetching ? 'Asking ESPHome' : label}</Badge>
    </Tooltip>
  );
}
