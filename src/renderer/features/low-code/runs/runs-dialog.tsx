import { Box, Flex, Modal, NavLink, Pagination } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { useState } from 'react';
import { notificationsOf, useApi } from '../../../api/queries';
import { EmptyState } from '../../../ui/empty-state';
import { formatDate } from '../../../ui/format';
import { Remote } from '../../../ui/remote';
import { useUrlParams } from '../../../ui/url-params';
import { RunBadge } from './run-badge';
import { RunDetails } from './run-details';

const RUNS_A_PAGE = 10;

export function RunsDialog({ task, onClose }: { task: string; onClose(): void }) {
  const [params, change] = useUrlParams();
  const [page, setPage] = useState(0);
  const query = { search: `task:${task}`, page, itemsPerPage: RUNS_A_PAGE };
  const runs = useApi('GET taskruns', { query, live: notificationsOf('tasks'), keepPrevious: true });
  const shown = params.get('run') ?? runs.data?.items[0]?.id;
  return (
    <Modal opened onClose={onClose} size={960} title={`Runs of ${task}`}>
      <Remote query={runs}>
        {({ items, pages }) =>
          !shown ? (
            <EmptyState icon={IconHistory} title="No runs yet" hint="Choose “Run task” in the task’s menu." />
          ) : (
            <Flex gap="lg" direction={{ base: 'column-reverse', sm: 'row' }} mih={320}>
              <Box w={{ sm: 270 }} flex="none">
                {items.map(({ id, created, status }) => (
                  <NavLink
                    key={id}
                    component="button"
                    active={id === shown}
                    label={formatDate(created)}
                    rightSection={<RunBadge status={status} />}
                    onClick={() => change({ run: id }, { replace: true })}
                  />
                ))}
                {pages > 1 && (
                  <Pagination
                    mt="xs"
                    size="xs"
                    withControls={false}
                    total={pages}
                    value={page + 1}
                    onChange={(next) => setPage(next - 1)}
                  />
                )}
              </Box>
              <RunDetails key={shown} id={shown} />
            </Flex>
          )
        }
      </Remote>
    </Modal>
  );
}
