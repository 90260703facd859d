import { Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';

const GROUPS = { config: 'Configuration', diagnostic: 'Diagnostics' };

/** The everyday subsystems, and then those that ESPHome sets apart. A group with no cards is left out. */
export function ByCategory({ cardsOf }: { cardsOf(category?: string): ReactNode }) {
  return (
    <>
      {cardsOf()}
      {Object.entries(GROUPS).map(([category, title]) => {
        const cards = cardsOf(category);
        return (
          cards && (
            <Stack key={category} component="section" aria-label={title} gap="xs" mt="xs">
              <Title order={2} fz="md">
                {title}
              </Title>
              {cards}
            </Stack>
          )
        );
      })}
    </>
  );
}
