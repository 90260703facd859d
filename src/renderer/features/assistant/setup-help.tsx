import { Code, List, Text } from '@mantine/core';

export function SetupHelp() {
  return (
    <List size="sm" spacing={6} ta="left">
      <List.Item>
        <b>Ollama</b>, with no network: pull a model that can call tools, then enter its name and the address{' '}
        <Code>http://127.0.0.1:11434</Code>.
      </List.Item>
      <List.Item>
        <b>llama.cpp</b>, with no network: run <Code>llama-server -m MODEL.gguf --jinja</Code>, and enter{' '}
        <Code>http://127.0.0.1:8080</Code>.
      </List.Item>
      <List.Item>
        <b>Anthropic</b>, or another hosted service: enter your key and a model.{' '}
        <Text span inherit c="dimmed">
          Questions and the page's context then leave this computer.
        </Text>
      </List.Item>
    </List>
  );
}
