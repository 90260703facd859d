import { Anchor, Badge, Checkbox, Group, Loader, PasswordInput, Stack, Table, Text } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { Link } from 'react-router';
import { devicePath } from '@shared/devices/paths';
import { isAdoptableOnBroker, type FoundBoard } from '@shared/finding/found-boards';
import type { Outcome } from './use-adoptions';

interface Props {
  board: FoundBoard;
  outcome?: Outcome;
  isTicked: boolean;
  apiKey: string;
  onTick(isTicked: boolean): void;
  onKey(key: string): void;
}

const WAYS = { mdns: 'mDNS', broker: 'Broker' };
const KEY_FAILURES: unknown[] = ['key_needed', 'wrong_key'];

export const canAdopt = (board: FoundBoard, outcome?: Outcome) =>
  !board.device && outcome?.state !== 'adopted' && (board.apiAddress !== undefined || isAdoptableOnBroker(board));

const deviceLink = (name: string) => (
  <Anchor component={Link} inherit underline="always" to={devicePath(name)}>
    {name}
  </Anchor>
);

function Match({ board, outcome }: Pick<Props, 'board' | 'outcome'>) {
  if (outcome?.state === 'adopting')
    return (
      <Group gap={6} wrap="nowrap">
        <Loader size={12} /> Adopting…
      </Group>
    );
  if (outcome?.state === 'adopted')
    return (
      <Group gap={4} wrap="nowrap">
        <IconCheck size={14} color="var(--mantine-color-green-filled)" />
        <span>Adopted as {deviceLink(outcome.device)}</span>
      </Group>
    );
  if (board.device) return <span>Already the device {deviceLink(board.device)}</span>;
  if (board.definition) return <span>The definition {board.definition}</span>;
  if (canAdopt(board)) return <span>Nothing yet</span>;
  return <span>Nothing. It needs its file: it has no native API, and has announced no entities.</span>;
}

function keyHintOf(board: FoundBoard): string {
  if (board.definition) return "Empty: its file's key";
  return isAdoptableOnBroker(board) ? 'Empty: adopt it over MQTT' : 'Encryption key';
}

export function FoundRow({ board, outcome, isTicked, apiKey, onTick, onKey }: Props) {
  const { hostname, friendlyName, address, mac, version, foundBy, answered, needsKey } = board;
  const isOpen = canAdopt(board, outcome);
  const isBusy = outcome?.state === 'adopting';
  const failure = outcome?.state === 'failed' ? outcome : undefined;
  const badges = (
    <Group gap={4}>
      {foundBy.map((way) => (
        <Badge key={way} color="gray">
          {WAYS[way]}
        </Badge>
      ))}
      {needsKey && <Badge>Wants a key</Badge>}
      {!answered && (
        <Text span size="xs" c="dimmed">
          No answer just now
        </Text>
      )}
    </Group>
  );
  return (
    <Table.Tr>
      <Table.Td>
        <Checkbox
          aria-label={`Select ${hostname}`}
          disabled={!isOpen || isBusy}
          checked={isTicked}
          onChange={({ currentTarget }) => onTick(currentTarget.checked)}
        />
      </Table.Td>
      <Table.Td style={{ overflowWrap: 'anywhere' }}>
        <Text inherit fw={500}>
          {hostname}
        </Text>
        {friendlyName !== hostname && (
          <Text size="xs" c="dimmed">
            {friendlyName}
          </Text>
        )}
        <Stack hiddenFrom="md" gap={2}>
          {[address, mac, version].flatMap((fact) =>
            fact ? (
              <Text key={fact} size="xs" className="mono">
                {fact}
              </Text>
            ) : (
              []
            ),
          )}
          {badges}
        </Stack>
      </Table.Td>
      {[address, mac, version].map((fact, column) => (
        <Table.Td key={column} visibleFrom="md" className="mono">
          {fact ?? '–'}
        </Table.Td>
      ))}
      <Table.Td visibleFrom="md">{badges}</Table.Td>
      <Table.Td>
        <Stack gap={4} style={{ overflowWrap: 'anywhere' }}>
          <div aria-live="polite">
            <Match board={board} outcome={outcome} />
          </div>
          {isOpen && board.apiAddress && (needsKey || KEY_FAILURES.includes(failure?.code)) && (
            <PasswordInput
              size="xs"
              aria-label={`Encryption key of ${hostname}`}
              placeholder={keyHintOf(board)}
              autoComplete="off"
              readOnly={isBusy}
              value={apiKey}
              onChange={({ currentTarget }) => onKey(currentTarget.value)}
            />
          )}
          {failure && (
            <Text size="xs" role="alert" c="var(--mantine-color-error)">
              {failure.error}
            </Text>
          )}
        </Stack>
      </Table.Td>
    </Table.Tr>
  );
}
