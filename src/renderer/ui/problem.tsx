import { Alert } from '@mantine/core';
import { useAssistantContext } from './assistant-context';
import { dataEntry } from './assistant-entries';

/** A message, with its cause and what to try beneath. */
export function Problem({ message, hint, color = 'red' }: { message: string; hint?: string; color?: string }) {
  useAssistantContext(dataEntry('problem', 'Problem', { message, hint }));
  return (
    <Alert
      color={color}
      py="xs"
      px="sm"
      flex="none"
      style={{ overflowWrap: 'anywhere' }}
      styles={{ message: { whiteSpace: 'pre-wrap' } }}
    >
      <b style={{ fontWeight: 600 }}>{message}</b>
      {hint && <div>{hint}</div>}
    </Alert>
  );
}
