import { Badge, Group, Tooltip } from '@mantine/core';
import type { CodeItem } from '@shared/low-code/code-items';
import type { Column } from '../../data-view/data-view-options';

/** The name, and a warning if the file as it is now cannot run. */
export const nameColumn: Column<CodeItem> = {
  field: 'name',
  render: ({ name, problem, running }) => (
    <Group gap="xs" wrap="nowrap">
      {name}
      {problem && (
        <Tooltip label={`${problem.path}: ${problem.message}`}>
          <Badge color="red">
            Error{problem.line ? ` in line ${problem.line}` : ''};{' '}
            {running ? 'the last good version runs' : 'not running'}
          </Badge>
        </Tooltip>
      )}
    </Group>
  ),
};
