import { ColorInput, Group, Select, Stack, Switch, toRgba } from '@mantine/core';
import { z } from 'zod';
import { valueOfText } from '@shared/links/payload';
import type { ActionControl } from '@shared/definitions/subsystem';
import { CommandSlider } from './command-slider';
import { useDraft } from './use-draft';

const GAMMA = 2.8;
const SWATCHES = ['#ffffff', '#ffb46b', '#ff0000', '#ffff00', '#00ff00', '#0000ff', '#ff00ff'];

const level = z.number().optional().catch(undefined);

const lightSchema = z.object({
  state: z.string().catch('OFF'),
  brightness: level,
  color: z.object({ r: level, g: level, b: level, c: level, w: level }).catch({}),
  color_temp: level,
  effect: z.string().catch('None'),
});

interface Props {
  control: Extract<ActionControl, { kind: 'light' }>;
  reported?: string;
  send(command: object): unknown;
}

/** Mireds to kelvin, and back. */
const inverted = (value: number) => Math.round(1e6 / value);

const hexOf = ({ r = 255, g = 255, b = 255 }) =>
  `#${[r, g, b].map((level) => level.toString(16).padStart(2, '0')).join('')}`;

export function LightControl({
  control: { effects, channels = ['brightness', 'colour'], mireds },
  reported = '',
  send,
}: Props) {
  const light = lightSchema.safeParse(valueOfText(reported)).data ?? lightSchema.parse({});
  const colour = useDraft(hexOf(light.color));
  // Some drivers say what they have only by reporting it.
  const hasColour = channels.includes('colour') || light.color.r !== undefined;
  const hasWhite = channels.includes('white') || (light.color.w !== undefined && light.color.c === undefined);
  const [coldest, warmest] = mireds ?? (light.color_temp ? [153, 500] : []);
  const { c = 1, w = 0 } = light.color;
  // With cold and warm LEDs it reports their levels, before ESPHome's usual gamma, and no temperature.
  const warmth = w ** GAMMA / (c ** GAMMA + w ** GAMMA || 1);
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
      {channels.includes('brightness') && (
        <CommandSlider
          label="Brightness"
          min={0}
          max={255}
          step={1}
          value={light.brightness ?? 255}
          send={(brightness) => send({ state: 'ON', brightness })}
        />
      )}
      {hasWhite && (
        <CommandSlider
          label="White"
          min={0}
          max={255}
          step={1}
          value={w}
          send={(white) => send({ state: 'ON', color: { w: white } })}
        />
      )}
      {coldest && warmest && (
        <CommandSlider
          label="Colour temperature, in kelvin"
          min={inverted(warmest)}
          max={inverted(coldest)}
          step={1}
          value={inverted(light.color_temp ?? coldest + (warmest - coldest) * warmth)}
          send={(kelvin) => send({ state: 'ON', color_temp: inverted(kelvin) })}
        />
      )}
      <Group grow gap="xs" display={hasColour || effects.length > 0 ? undefined : 'none'}>
        {hasColour && (
          <ColorInput
            size="xs"
            label="Colour"
            withEyeDropper={false}
            swatches={SWATCHES}
            value={colour.value}
            onChange={colour.drag}
            onChangeEnd={sendColour}
          />
        )}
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
