import { Radio, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { flashMessages } from '@shared/flasher/flash-error';
import { isBusy } from '@shared/flasher/station-contract';
import { desktop } from '../../../api/desktop';
import { Problem } from '../../../ui/problem';
import { useLivePorts } from '../station/station-client';
import { hasWebSerial, requestWebSerialPort } from '../station/web-serial';
import { PortName } from './port-name';

/** Stands for the port that the browser will ask for. */
const ASK_BROWSER = 'ask';
const CENTRED = { body: { alignItems: 'center' } };

interface Offer {
  withReal?: boolean;
  /** The paths of the simulated boards that fit. */
  simulated?: string[];
  previous?: string;
}

/** The ports on offer. Until the user picks one, the first that is free is chosen. */
export function usePortPicker({ withReal = true, simulated: fitting = [], previous }: Offer) {
  const { ports, jobs, problem } = useLivePorts();
  const [picked, pick] = useState(previous);
  const real = withReal ? (ports?.filter(({ simulated }) => !simulated) ?? []) : [];
  const simulated = ports?.filter(({ path }) => fitting.includes(path)) ?? [];
  const canAsk = withReal && !desktop && hasWebSerial;
  const isFree = (path: string) => !isBusy(jobs.find(({ port }) => port === path));
  const paths = [
    ...real.map(({ path }) => path),
    ...(canAsk ? [ASK_BROWSER] : []),
    ...simulated.map(({ path }) => path),
  ];
  const chosen = [picked, ...paths].find((path) => path && paths.includes(path) && isFree(path));

  /** Call it within the click, or a browser will not ask. */
  async function withChosen(act: (port: string) => void) {
    const port = chosen === ASK_BROWSER ? await requestWebSerialPort() : chosen;
    if (port) {
      pick(port);
      act(port);
    }
  }
  const hasLooked = ports !== undefined;
  return {
    withReal,
    real,
    simulated,
    canAsk,
    hasLooked,
    problem,
    isFree,
    chosen,
    pick,
    withChosen,
    isReady: hasLooked && !!chosen,
  };
}

export function PortPicker({ picker, children }: { picker: ReturnType<typeof usePortPicker>; children?: ReactNode }) {
  const { withReal, real, simulated, canAsk, hasLooked, problem, isFree, chosen, pick } = picker;
  const radioFor = (port: (typeof real)[number]) => (
    <Radio
      key={port.path}
      size="xs"
      value={port.path}
      disabled={!isFree(port.path)}
      label={<PortName port={port} />}
      styles={CENTRED}
    />
  );
  return (
    <>
      {withReal && !desktop && !hasWebSerial && (
        <Problem
          message={flashMessages.needsChromium}
          hint="The page must also be on localhost or HTTPS. The desktop app needs neither."
        />
      )}
      {problem && <Problem color="orange" message={problem} />}
      <Radio.Group aria-label="Port" value={chosen ?? null} onChange={pick}>
        <Stack gap={8} p="xs" bd="var(--hairline)" bdrs="sm" mah={170} style={{ overflowY: 'auto' }}>
          {real.map(radioFor)}
          {canAsk && (
            <Radio
              size="xs"
              value={ASK_BROWSER}
              label={
                <Text span size="sm" fw={500}>
                  A USB port, picked in the browser
                </Text>
              }
              styles={CENTRED}
            />
          )}
          {withReal && !canAsk && real.length === 0 && (
            <Text size="sm" c="dimmed">
              {!desktop
                ? 'No USB port.'
                : hasLooked
                  ? 'No USB board yet. It appears here as you plug it in.'
                  : 'Looking for ports'}
            </Text>
          )}
          {simulated.map(radioFor)}
          {children}
        </Stack>
      </Radio.Group>
    </>
  );
}
