import { Alert, Button, Checkbox, Loader, Paper, Stack, Table } from '@mantine/core';
import { IconAlertTriangle, IconRadar2, IconSearchOff } from '@tabler/icons-react';
import { useEffect, useState } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { api } from '../../api/client';
import { EmptyState } from '../../ui/empty-state';
import { ErrorAlert } from '../../ui/error-alert';
import { Screen } from '../../ui/screen';
import { useSubmit } from '../../ui/use-submit';
import { canAdopt, FoundRow } from './found-row';
import { useAdoptions } from './use-adoptions';

const WIDE_COLUMNS = ['Address', 'MAC address', 'ESPHome', 'Found by'];

export default function FindScreen() {
  const navigate = useNavigate();
  const { pathname, state } = useLocation();
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [keys, setKeys] = useState<ReadonlyMap<string, string>>(new Map());
  const { outcomes, adoptAll, forget } = useAdoptions();
  const search = useSubmit({ mutationFn: () => api('POST fleet/find'), onSuccess: forget });
  const { boards, problems = [] } = search.data ?? {};
  const open = boards?.filter((board) => canAdopt(board, outcomes.get(board.hostname))) ?? [];
  const chosen = open.filter(({ hostname }) => ticked.has(hostname));
  const adoption = useSubmit({ mutationFn: () => adoptAll(chosen, keys) });

  useEffect(() => {
    if (state !== 'look') return;
    // So that a reload, or going back to here, does not look again.
    void navigate(pathname, { replace: true });
    search.mutate();
  });

  const tick = (hostname: string, isOn: boolean) =>
    setTicked((known) => new Set([...known, hostname].filter((each) => isOn || each !== hostname)));

  const actions = boards && (
    <>
      <Button variant="default" disabled={adoption.isPending} onClick={() => search.mutate()}>
        Look again
      </Button>
      {boards.length > 0 && (
        <Button disabled={chosen.length === 0} loading={adoption.isPending} onClick={() => adoption.mutate()}>
          Adopt{chosen.length > 0 && ` ${chosen.length}`}
        </Button>
      )}
    </>
  );
  return (
    <Screen title="Find devices" count={boards?.length} actions={actions}>
      <Stack gap="sm">
        {search.error && <ErrorAlert error={search.error} onRetry={() => search.mutate()} />}
        {problems.map((problem) => (
          <Alert key={problem} color="yellow" py="xs" icon={<IconAlertTriangle size={18} />}>
            {problem}
          </Alert>
        ))}
        {search.isIdle && (
          <EmptyState
            icon={IconRadar2}
            title="Find ESPHome boards that are running"
            hint="Wirebench asks this computer's networks by mDNS, and the boards on its broker. Nothing on a board is changed."
          >
            <Button onClick={() => search.mutate()}>Look for boards</Button>
          </EmptyState>
        )}
        {search.isPending && (
          <EmptyState icon={IconRadar2} title="Looking for boards…" hint="This takes a few seconds.">
            <Loader size="sm" role="status" aria-label="Looking for boards" />
          </EmptyState>
        )}
        {boards?.length === 0 && (
          <EmptyState
            icon={IconSearchOff}
            title="No board answered"
            hint="mDNS does not cross routers, and a sleeping board does not answer. If you know a board's address, adopt it by that from the device list."
          />
        )}
        {boards && boards.length > 0 && (
          <Paper withBorder>
            <Table aria-label="Boards that were found">
              <Table.Thead>
                <Table.Tr>
                  <Table.Th w={36}>
                    <Checkbox
                      aria-label="Select all that can be adopted"
                      disabled={open.length === 0 || adoption.isPending}
                      checked={chosen.length > 0 && chosen.length === open.length}
                      indeterminate={chosen.length > 0 && chosen.length < open.length}
                      onChange={() =>
                        setTicked(new Set(chosen.length < open.length ? open.map(({ hostname }) => hostname) : []))
                      }
                    />
                  </Table.Th>
                  <Table.Th>Name</Table.Th>
                  {WIDE_COLUMNS.map((title) => (
                    <Table.Th key={title} visibleFrom="md">
                      {title}
                    </Table.Th>
                  ))}
                  <Table.Th w={{ base: '45%', md: '27%' }}>Matches</Table.Th>
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {boards.map((board) => (
                  <FoundRow
                    key={board.hostname}
                    board={board}
                    outcome={outcomes.get(board.hostname)}
                    isTicked={chosen.includes(board)}
                    apiKey={keys.get(board.hostname) ?? ''}
                    onTick={(isOn) => tick(board.hostname, isOn)}
                    onKey={(key) => {
                      setKeys(new Map(keys).set(board.hostname, key));
                      if (key) tick(board.hostname, true);
                    }}
                  />
                ))}
              </Table.Tbody>
            </Table>
          </Paper>
        )}
      </Stack>
    </Screen>
  );
}
