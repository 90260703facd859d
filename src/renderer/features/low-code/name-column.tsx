import { Badge, Group, Tooltip } from '@mantine/core';
import { problemLabel, type CodeItem } from '@shared/low-code/code-items';
import type { Column } from '../../data-view/data-view-options';

/** The name, and a warning if the file as it is now cannot run. */
export const nameColumn: Column<CodeItem> = {
  field: 'name',
  render: ({ name, problem, running }) => (
    <Group gap="xs" wrap="nowrap">
      {name}
      {problem && (
        <Tooltip label={`${problem.path}: ${problem.message}`}>
          <Badge color="red">{problemLabel(problem, running)} </Badge>
        </Tooltip>
      )}
    </Group>
  ),
};
