import { Button, Group, Text, Tooltip } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';
import { plural } from '../../../ui/format';
import { useEditor } from './editor-store';
import classes from './editor.module.css';
import { ProblemRow } from './problem-row';
import type { EsphomeCheck } from './use-esphome-check';

const ESPHOME_STATUS = {
  blocked: '',
  consent: '',
  checking: 'Asking ESPHome…',
  failed: 'ESPHome could not check it',
  missing: 'ESPHome is not installed, so only these checks ran',
  refused: 'ESPHome refuses it',
  accepted: 'ESPHome accepts it',
};

export function ProblemList({ esphome, compileErrors = 0 }: { esphome: EsphomeCheck; compileErrors?: number }) {
  const problems = useEditor((state) => state.problems);
  const errors =
    problems.filter(({ severity }) => severity === 'error').length + (esphome.problems.length || compileErrors);
  const failedToCompile = esphome.status === 'accepted' && compileErrors > 0;
  const warnings = problems.filter(({ severity, acknowledged }) => severity === 'warning' && !acknowledged).length;
  const counts = [errors > 0 && plural(errors, 'error'), warnings > 0 && plural(warnings, 'warning')].filter(Boolean);

  return (
    <section className={classes.problems} aria-label="Checks">
      <Group justify="space-between" gap={8} className={classes.problemsHeader}>
        <Text size="sm" fw={600} role="status">
          {counts.join(', ') || 'No problems'}
        </Text>
        {esphome.status === 'consent' ? (
          <Tooltip label="ESPHome downloads and runs any external components that the file names. Check only a file that you trust.">
            <Button variant="default" size="compact-xs" fz="xs" onClick={esphome.allow}>
              Check with ESPHome
            </Button>
          </Tooltip>
        ) : (
          <Text
            size="xs"
            c={esphome.status === 'accepted' && !failedToCompile ? 'teal' : 'dimmed'}
            title={esphome.error?.message}
          >
            {failedToCompile ? 'Its last build failed' : ESPHOME_STATUS[esphome.status]}
          </Text>
        )}
      </Group>
      <ul className={classes.problemRows} tabIndex={esphome.problems.length > 0 ? 0 : undefined}>
        {esphome.problems.map(({ message, line }, at) => (
          <li key={`esphome ${at}`} data-severity="error">
            <IconAlertCircle size={16} />
            <span className={classes.problemText}>
              <b>ESPHome{line !== undefined && `, line ${line}`}</b> {message}
            </span>
          </li>
        ))}
        {problems.map((problem, at) => (
          <ProblemRow key={at} problem={problem} />
        ))}
      </ul>
    </section>
  );
}
