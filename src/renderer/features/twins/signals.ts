import type { OutputValue, TwinInput, TwinOutput, TwinView } from '@shared/twins/twin';
import { plural } from '../../ui/format';

export interface Signal {
  text: string;
  /** It is switched on, whether that makes its pin high or low. */
  isActive: boolean;
  colours?: string[];
  input?: TwinInput;
}

const levelOf = (isHigh: boolean) => (isHigh ? 'HIGH' : 'LOW');

export function outputSignal({ kind, inverted = false }: TwinOutput, value: OutputValue | undefined): Signal {
  if (value === undefined) return { text: '–', isActive: false };
  if (typeof value === 'boolean') return { text: levelOf(value), isActive: value !== inverted };
  if (typeof value === 'string') return { text: value, isActive: false };
  if (typeof value === 'number') {
    const text = kind === 'count' ? `${plural(value, 'code')} sent` : `${Number((100 * value).toFixed(1))}%`;
    return { text, isActive: kind === 'level' && value > 0 };
  }
  const isLit = value.some((colour) => colour !== '#000000');
  return { text: isLit ? 'lit' : 'dark', isActive: isLit, colours: value };
}

/** What there is to see on one of the chip's pins, in a few letters. */
export function signalAt({ manifest, inputs, outputs }: TwinView, gpio: number | undefined): Signal | undefined {
  if (gpio === undefined) return undefined;
  const output = manifest?.outputs.find((each) => each.gpio === gpio);
  if (output?.kind === 'bytes' || output?.kind === 'count') return undefined;
  if (output) return outputSignal(output, outputs[output.endpoint]);
  const input = manifest?.inputs.find((each) => each.gpio === gpio);
  const value = input && inputs[input.endpoint];
  if (typeof value === 'boolean') return { text: levelOf(value !== input!.inverted), isActive: value, input };
  return input?.unit === 'V' ? { text: `${value ?? 'nan'} V`, isActive: false } : undefined;
}
