import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { useRef } from 'react';
import { Link } from 'react-router';
import type { DiffLine, Proposal } from '@shared/assistant/protocol';
import { capitalise } from '@shared/text/capitalise';
import { ErrorAlert } from '../../ui/error-alert';
import { useSubmit } from '../../ui/use-submit';
import { useConversation } from './conversation';
import { applyProposal, dismissProposal, undoSavedProposal } from './deciding';
import classes from './panel.module.css';

const SIGNS: Record<DiffLine['kind'], string> = { added: '+', removed: '−', same: ' ', gap: '⋯' };

/** Characters that hide or reorder text are spelled out, so that the diff reads as the code runs. */
const visible = (text: string) =>
  text.replace(
    /(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `‹U+${character.codePointAt(0)!.toString(16).toUpperCase()}›`,
  );

export function ProposalCard({ proposal }: { proposal: Proposal }) {
  const { id, title, diff, warnings, effect } = proposal;
  const decision = useConversation(({ decisions }) => decisions[id]);
  const card = useRef<HTMLElement>(null);
  const { mutate, isPending, error } = useSubmit({
    mutationFn: async (act: () => unknown) => {
      // The pressed button goes away, and must not take the keyboard's place with it.
      card.current?.focus({ preventScroll: true });
      await act();
    },
  });
  const applied = decision?.state === 'applied' ? decision : undefined;
  const undo = applied?.canUndo ? () => undoSavedProposal(proposal) : applied?.undo;

  return (
    <section ref={card} tabIndex={-1} className={classes.proposal} aria-label={`Proposal: ${title}`}>
      <Text component="h3" size="sm" fw={600} px={10} py={6}>
        {title}
      </Text>
      <div className={classes.diff} role="group" aria-label="Changes">
        {diff.map(({ kind, text }, at) => (
          <div key={at} data-kind={kind}>
            <span>{SIGNS[kind]}</span>
            <span>{visible(text)}</span>
          </div>
        ))}
      </div>
      <Stack gap={6} p={10}>
        {warnings.map((warning) => (
          <Text key={warning} size="xs" c="orange">
            {warning}
          </Text>
        ))}
        {error && <ErrorAlert error={error} prefix="" />}
        {decision ? (
          <Group gap="xs" role="status">
            <Badge color={applied ? 'teal' : 'gray'}>{decision.message ?? capitalise(decision.state)}</Badge>
            {undo && (
              <Button variant="default" ml="auto" aria-label="Undo the proposal" onClick={() => mutate(undo)}>
                Undo
              </Button>
            )}
            {applied?.link && (
              <Button variant="default" ml={undo ? 0 : 'auto'} component={Link} to={applied.link}>
                Open
              </Button>
            )}
          </Group>
        ) : (
          <>
            <Text size="xs" c="dimmed">
              {effect}
            </Text>
            <Group gap="xs">
              <Button loading={isPending} onClick={() => mutate(() => applyProposal(proposal))}>
                Apply
              </Button>
              <Button variant="default" disabled={isPending} onClick={() => mutate(() => dismissProposal(proposal))}>
                Dismiss
              </Button>
            </Group>
          </>
        )}
      </Stack>
    </section>
  );
}
