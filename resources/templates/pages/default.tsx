import { Button, Container, Text, Title } from '@mantine/core';
import { useState } from 'react';
import { definePage } from 'wirebench/ui';

function Page() {
  const [clicks, setClicks] = useState(0);
  return (
    <Container py="xl" w="100%">
      <Title>__NAME__</Title>
      <Text my="sm">Edit custom/pages/__NAME__.tsx, and this page changes as you save.</Text>
      <Button onClick={() => setClicks(clicks + 1)}>Clicks: {clicks}</Button>
    </Container>
  );
}

export default definePage({
  component: Page,
});
