import { Badge } from '@mantine/core';
import type { TaskRun } from '@shared/low-code/code-items';

const COLOURS: Record<TaskRun['status'], string> = {
  waiting: 'gray',
  running: 'indigo',
  done: 'teal',
  error: 'red',
  cancelled: 'gray',
};

export const RunBadge = ({ status }: Pick<TaskRun, 'status'>) => <Badge color={COLOURS[status]}>{status}</Badge>;
