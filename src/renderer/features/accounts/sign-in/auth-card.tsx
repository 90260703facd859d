import { Center, Paper, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Brand } from '../../../ui/brand';

export function AuthCard({ title, hint, children }: { title: string; hint?: ReactNode; children?: ReactNode }) {
  useDocumentTitle(`${title} · Wirebench`);
  return (
    <Center component="main" flex={1} p="md" bg="var(--surface-sunken)">
      <Stack w={390} maw="100%" align="center">
        <Brand size={32} />
        <Paper withBorder radius={10} p="xl" w="100%">
          <Title order={1}>{title}</Title>
          <Text size="sm" c="dimmed" mt={4} mb="md">
            {hint}
          </Text>
          {children}
        </Paper>
      </Stack>
    </Center>
  );
}
