import type { Subsystem } from '../definitions/subsystem';
import type { AlertRule, Watched } from '../entities/alert-rule';
import { DEVICE_ENDPOINTS } from '../links/device-event';
import { titleOfEndpoint } from '../links/mqtt-topics';
import type { ReadingChoice } from './alert-api';
import type { Rule } from './rule-set';
import type { Firing } from './watch';

export const TIME_UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** The largest unit of which the time is a whole number. */
export const timeUnitOf = (seconds: number) =>
  TIME_UNITS.find(([, size]) => seconds >= size && seconds % size === 0) ?? TIME_UNITS[3];

function durationText(seconds: number): string {
  const [unit, size] = timeUnitOf(seconds);
  return `${seconds / size} ${unit}${seconds === size ? '' : 's'}`;
}

const LONGEST_TEXT = 100;

/** What a device wrote, as one short line that steers no terminal and reorders no text around it. */
export function oneLine(text: string): string {
  const letters = Array.from(
    text
      .slice(0, 4 * LONGEST_TEXT)
      .replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ')
      .trim(),
  );
  return letters.slice(0, LONGEST_TEXT).join('') + (letters.length > LONGEST_TEXT ? '…' : '');
}

const HEALTH_READINGS = [
  { field: 'signal', title: 'Wi-Fi signal', unit: 'dBm' },
  { field: 'freeMemory', title: 'Free memory', unit: 'B' },
  { field: 'resetReason', title: 'Reset reason' },
].map((reading) => ({ ...reading, endpoint: DEVICE_ENDPOINTS.health, isBinary: false }));

/** The readings of these subsystems, but for passwords, and those that all generated firmware has. */
export const readingChoicesOf = (subsystems: Subsystem[]): ReadingChoice[] => [
  ...HEALTH_READINGS,
  ...subsystems.flatMap(({ name, label = name, monitors }) =>
    monitors
      .filter(({ reading }) => !(reading.kind === 'text' && reading.secret))
      .map(({ endpoint, field, description, reading }) => ({
        endpoint,
        field,
        title: monitors.length > 1 && description !== label ? `${label}: ${description}` : label,
        unit: reading.kind === 'number' ? reading.unit : undefined,
        isBinary: reading.kind === 'binary',
      })),
  ),
];

export const choiceFor = (choices: ReadingChoice[], { endpoint = '', field }: Partial<Watched>): ReadingChoice =>
  choices.find((choice) => choice.endpoint === endpoint && (choice.field ?? '') === (field ?? '')) ?? {
    endpoint,
    field,
    title: [titleOfEndpoint(endpoint), field].filter(Boolean).join(': '),
    isBinary: false,
  };

const lasting = (seconds: number) => (seconds > 0 ? ` for ${durationText(seconds)}` : '');

function limitsText({ above = NaN, below = NaN }: Pick<Watched, 'above' | 'below'>, unit = ''): string {
  const parts = Object.entries({ above, below }).filter(([, limit]) => !Number.isNaN(limit));
  return parts.map(([word, limit]) => `${word} ${limit}${unit}`).join(above < below ? ' and ' : ' or ');
}

/** A rule in a line, for lists. */
export function ruleText(rule: Watched): string {
  const { condition, endpoint, field, below, equals, times, forSeconds } = rule;
  const reading = [endpoint, field].filter(Boolean).join(' ');
  if (condition === 'rebooting') return `${times} reboots within ${durationText(forSeconds)}`;
  const texts = {
    limit: `${reading} ${limitsText(rule)}`,
    equal: `${reading} is ${equals}`,
    unchanged: `${reading} unchanged`,
    silent: `${reading} silent`,
    offline: 'Offline',
    'missed-keepalive': 'Missed its keep-alive',
    'low-battery': `Battery below ${below === undefined ? 'its minimum' : `${below}%`}`,
  };
  return texts[condition] + lasting(forSeconds);
}

export function alertText(rule: Rule, { text = '', minimum }: Firing, reading: ReadingChoice): string {
  const { condition, times, forMs } = rule;
  const [title, unit] = [oneLine(reading.title), reading.unit ? ` ${oneLine(reading.unit)}` : ''];
  const value = text ? oneLine(text) + unit : 'empty';
  if (condition === 'rebooting')
    return times === 1 ? 'Rebooted' : `Rebooted ${times} times within ${durationText(forMs / 1000)}`;
  const limits =
    rule.above < rule.below ? rule : Number(text) < rule.below ? { below: rule.below } : { above: rule.above };
  const texts = {
    limit: `${title} is ${value}, ${limitsText(limits, unit) || limitsText(rule, unit)}`,
    equal: `${title} is ${value}`,
    unchanged: `${title} has stayed at ${value}`,
    silent: `${title} has not been reported`,
    offline: 'Offline',
    'missed-keepalive': 'Missed its keep-alive',
    'low-battery': `Battery fell to ${text}%, below the minimum of ${minimum}%`,
  };
  return texts[condition] + lasting(forMs / 1000);
}

export const coverText = ({ devices, site, tags }: AlertRule) =>
  [devices?.join(', ') || 'All devices', site && `at ${site}`, tags?.length && `tagged ${tags.join(', ')}`]
    .filter(Boolean)
    .join(' ');
