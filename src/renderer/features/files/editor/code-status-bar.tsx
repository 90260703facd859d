import { Alert, Box, Text } from '@mantine/core';
import type { CodeStatus } from '@shared/low-code/code-items';
import { ErrorAlert } from '../../../ui/error-alert';
import { LogLines } from '../../../ui/logs/log-lines';
import classes from '../files.module.css';

/** What became of the saved file: whether it runs, why not, and what it has logged. */
export function CodeStatusBar({
  status: { isLoaded, running, problem, warning, logs },
  path,
}: {
  status: CodeStatus;
  path: string;
}) {
  if (!isLoaded && !problem && !warning) return null;
  const place =
    problem && [problem.path !== path && problem.path, problem.line && `Line ${problem.line}`].filter(Boolean);
  return (
    <div className={classes.status}>
      {problem && (
        <Box mb={6}>
          <ErrorAlert prefix="" error={[...place!, problem.message].join(': ')} />
        </Box>
      )}
      {warning && (
        <Alert color="yellow" py="xs" mb={6}>
          {warning}
        </Alert>
      )}
      {isLoaded && (
        <Text inherit c="dimmed" role="status">
          {!running
            ? 'Not running.'
            : problem
              ? 'The last good version is still running.'
              : 'The saved version is running.'}
        </Text>
      )}
      {logs.length > 0 && (
        <details open>
          <summary>Log</summary>
          <LogLines lines={logs} maxHeight={120} />
        </details>
      )}
    </div>
  );
}
