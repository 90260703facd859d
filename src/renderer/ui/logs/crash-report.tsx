import { Alert, Loader, Select, Stack, Table, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { codeOf } from '@shared/api/errors';
import { firmwareLabel } from '@shared/entities/firmware';
import { lastCrashIn } from '@shared/firmware/crash';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import { useAssistantContext } from '../assistant-context';
import { dataEntry } from '../assistant-entries';

/** A crash and its stack dump are well within these. */
const SEARCHED_LINES = 600;
const CRASH_LINES = 300;
/** A dump comes line by line. */
const SETTLE_MS = 400;

interface Props {
  lines: { text: string; at?: number; simulated?: boolean }[];
  /** Whose log it is. */
  source: { device?: string; port?: string };
}

function FirmwareSelect({ value, onChange }: { value: string | null; onChange(id: string | null): void }) {
  const built = useList('firmwares', { all: true }).data?.items.filter(({ elf }) => elf) ?? [];
  return (
    <Select
      aria-label="Firmware that crashed"
      placeholder="Choose the firmware"
      size="xs"
      maw={320}
      searchable
      limit={100}
      nothingFoundMessage="No build has an ELF"
      data={built.map((each) => ({ value: each.id, label: firmwareLabel(each) }))}
      value={value}
      onChange={onChange}
    />
  );
}

/** The last crash of a log, by function and line. It draws nothing while there is none. */
export function CrashReport({ lines, source }: Props) {
  const [chosen, choose] = useState<string | null>(null);
  const [closed, close] = useState<string>();
  const found = useMemo(() => {
    const recent = lines.slice(-SEARCHED_LINES);
    const crash = lastCrashIn(recent.map(({ text }) => text));
    if (!crash) return undefined;
    const { at, simulated } = recent[crash.end]!;
    const log = recent
      .slice(Math.max(0, crash.end - CRASH_LINES), crash.end + 10)
      .map(({ text }) => text.slice(0, 2000));
    return {
      key: JSON.stringify([crash.addresses, crash.elf, simulated]),
      body: { log: log.join('\n'), at, simulated },
    };
  }, [lines]);
  const [key] = useDebouncedValue(found?.key, SETTLE_MS);
  const decoded = useQuery({
    queryKey: ['crash', key, source, chosen],
    queryFn: ({ signal }) =>
      api('POST crashes/decode', { body: { ...found!.body, ...source, firmware: chosen ?? undefined }, signal }),
    enabled: key !== undefined && key === found?.key,
    staleTime: Infinity,
    gcTime: 0,
  });
  useAssistantContext(dataEntry('crash', 'Decoded crash', decoded.data));
  if (!found || key === undefined || key === closed) return null;
  const { data, error } = decoded;
  return (
    <Alert
      color="red"
      variant="outline"
      py="xs"
      flex="none"
      role="status"
      title="The last crash"
      withCloseButton
      closeButtonLabel="Hide the crash"
      onClose={() => close(key)}
    >
      <Stack gap={6}>
        {!data && !error && <Loader size="xs" aria-label="Decoding" />}
        {error && <Text size="sm">It cannot be decoded. {error.message}</Text>}
        {data && (
          <Table.ScrollContainer minWidth={420} maxHeight={170} type="native" tabIndex={0}>
            <Table className="mono" fz="xs" verticalSpacing={1} withRowBorders={false}>
              <Table.Tbody>
                {data.frames.map(({ address, isGuess, function: name, file, line }, at) => (
                  <Table.Tr key={at} fw={file?.toLowerCase().endsWith('yaml') ? 700 : undefined}>
                    <Table.Td c="dimmed">
                      {address}
                      {isGuess && '?'}
                    </Table.Td>
                    <Table.Td style={{ whiteSpace: 'nowrap' }}>{file && `${file}:${line}`}</Table.Td>
                    <Table.Td
                      title={name}
                      maw={0}
                      w="100%"
                      style={{ overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' }}
                    >
                      {name}
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          </Table.ScrollContainer>
        )}
        {data && (
          <Text size="xs" c="dimmed">
            {data.frames.length > 0 ? 'Decoded with' : 'None of its addresses is in'} {data.firmware}.
            {data.frames.some(({ isGuess }) => isGuess) && ' An address with ? only lay on the stack.'}
          </Text>
        )}
        {(chosen || codeOf(error) === 'unknown_firmware' || data?.frames.length === 0) && !found.body.simulated && (
          <FirmwareSelect value={chosen} onChange={choose} />
        )}
      </Stack>
    </Alert>
  );
}
