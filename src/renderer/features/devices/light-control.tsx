import { ColorInput, Group, Select, Stack, Switch, toRgba } from '@mantine/core';
import { z } from 'zod';
import { valueOfText } from '@shared/fleet/payload';
import { CommandSlider } from './command-slider';
import { useDraft } from './use-draft';

const WHITE = { r: 255, g: 255, b: 255 };
const SWATCHES = ['#ffffff', '#ffb46b', '#ff0000', '#ffff00', '#00ff00', '#0000ff', '#ff00ff'];

const lightSchema = z.object({
  state: z.string().catch('OFF'),
  brightness: z.number().catch(255),
  color: z.object({ r: z.number(), g: z.number(), b: z.number() }).catch(WHITE),
  effect: z.string().catch('None'),
});

const hexOf = ({ r, g, b }: typeof WHITE) =>
  `#${[r, g, b].map((level) => level.toString(16).padStart(2, '0')).join('')}`;

export function LightControl({
  effects,
  reported = '',
  send,
}: {
  effects: string[];
  reported?: string;
  send(command: object): unknown;
}) {
  const light = lightSchema.safeParse(valueOfText(reported)).data ?? lightSchema.parse({});
  const colour = useDraft(hexOf(light.color));
  function sendColour(text: string) {
    const { r, g, b } = toRgba(text);
    colour.release();
    send({ state: 'ON', color: { r, g, b } });
  }
  return (
    <Stack gap="xs">
      <Switch
        label="On"
        checked={light.state === 'ON'}
        onChange={({ target }) => send({ state: target.checked ? 'ON' : 'OFF' })}
      />
      <CommandSlider
        label="Brightness"
        min={0}
        max={255}
        step={1}
        value={light.brightness}
        send={(brightness) => send({ state: 'ON', brightness })}
      />
      <Group grow gap="xs">
        <ColorInput
          size="xs"
          label="Colour"
          withEyeDropper={false}
          swatches={SWATCHES}
          value={colour.value}
          onChange={colour.drag}
          onChangeEnd={sendColour}
        />
        {effects.length > 0 && (
          <Select
            size="xs"
            label="Effect"
            data={['None', ...effects]}
            value={light.effect}
            onChange={(effect) => effect && send({ state: 'ON', effect })}
          />
        )}
      </Group>
    </Stack>
  );
}
