import { Alert, Anchor, Text } from '@mantine/core';
import { describeProblem, type TwinFailure as Failure } from '@shared/twins/twin';
import { useCan } from '../../api/use-can';

/** `onShow` opens the editor at a line of the definition's own YAML. */
export function TwinFailure({ failure, onShow }: { failure: Failure; onShow(line: number): void }) {
  const mayEdit = useCan('admin');
  return (
    <Alert color="red" py="xs" flex="none" title={failure.message}>
      {failure.problems?.map((problem, at) => (
        <Text key={at} size="xs" ff="monospace" style={{ overflowWrap: 'anywhere' }}>
          {problem.line === undefined || problem.file || !mayEdit ? (
            describeProblem(problem)
          ) : (
            <>
              <Anchor component="button" inherit underline="always" onClick={() => onShow(problem.line!)}>
                Line {problem.line}
              </Anchor>
              : {problem.message}
            </>
          )}
        </Text>
      ))}
    </Alert>
  );
}
