import { Button, Group, Input, Text } from '@mantine/core';
import { IconSitemap } from '@tabler/icons-react';
import { nameOf } from '@shared/definitions/part';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { FieldProps } from '../../form/form-context';
import { useUrlParams } from '../../ui/url-params';
import { EDITOR_PARAM } from './editor-path';

/** A definition's parts in its form, with the way to the editor. */
export function ConfigField({ label, value, siblings }: FieldProps) {
  const [, setParams] = useUrlParams();
  const parts = (value as DeviceDefinition['config'])?.components ?? [];
  return (
    <Input.Wrapper label={label} labelElement="div">
      <Group wrap="nowrap">
        <Button
          variant="default"
          flex="none"
          leftSection={<IconSitemap size={16} />}
          onClick={() => setParams({ item: undefined, [EDITOR_PARAM]: String(siblings?.name) })}
        >
          Edit
        </Button>
        <Text size="sm" c="dimmed" truncate>
          {parts.map(nameOf).join(', ') || 'No parts yet'}
        </Text>
      </Group>
    </Input.Wrapper>
  );
}
