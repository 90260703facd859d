import { z } from 'zod';

const ANTHROPIC = 'https://api.anthropic.com/v1';
const VARIABLES = ['WIREBENCH_AI_URL', 'WIREBENCH_AI_MODEL', 'WIREBENCH_AI_KEY'] as const;

const isAddress = (text: string) => /^https?:\/\/[^@]*$/i.test(text) && URL.canParse(text);

export const assistantSettingsSchema = z.object({
  provider: z
    .enum(['openai-compatible', 'anthropic'])
    .default('openai-compatible')
    .meta({ hint: 'Ollama and llama.cpp are OpenAI-compatible' }),
  address: z
    .string()
    .trim()
    .refine((text) => text === '' || isAddress(text), 'Must start with http:// or https://, and hold no password')
    .default('')
    .meta({ monospace: true, hint: 'Such as http://127.0.0.1:11434/v1. Empty for Anthropic' }),
  model: z.string().trim().default('').meta({ monospace: true, hint: 'As the server names it' }),
  key: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, 'Must have no spaces, and only ASCII characters')
    .optional()
    .meta({ label: 'API key', secret: true, hint: 'A local server needs none' }),
  contextCharacters: z
    .int()
    .min(1000)
    .default(16_000)
    .meta({ label: 'Context budget, in characters', hint: 'For the page, and as much again for the conversation' }),
  timeoutSeconds: z
    .number()
    .positive()
    .lt(300)
    .default(120)
    .meta({ label: 'Time-out, in seconds', hint: 'How long the model may stay silent' }),
  tools: z
    .boolean()
    .default(true)
    .meta({ label: 'Let it look things up and propose changes', hint: 'Turn it off for a model without tool calls' }),
});

export type AssistantSettings = z.output<typeof assistantSettingsSchema>;

/** The settings in force, with the address that the provider's routes are under. */
export type Connection = AssistantSettings;

export const overrides = () => VARIABLES.filter((name) => process.env[name]);

/** Takes a server's root, its `/v1`, or its whole chat route. */
function baseOf(address: string): string {
  const base = address.replace(/\/+$/, '').replace(/\/(chat\/completions|messages)$/, '');
  return /^https?:\/\/[^/]+$/i.test(base) ? `${base}/v1` : base;
}

/** Nothing, while no model is set up. */
export function connectionOf(settings: AssistantSettings): Connection | undefined {
  const [url, model, key] = VARIABLES.map((name) => process.env[name]?.trim() || undefined);
  const saved = baseOf(settings.address || (settings.provider === 'anthropic' ? ANTHROPIC : ''));
  const address = url ? baseOf(url) : saved;
  if (!address) return undefined;
  return {
    ...settings,
    provider: url ? 'openai-compatible' : settings.provider,
    address,
    // llama.cpp serves one model under any name.
    model: model ?? (settings.model || 'default'),
    // A key that was saved for one server is not handed to another.
    key: key ?? (!saved || saved === address ? settings.key : undefined),
  };
}

/** For messages and the panel: without a password or a query that an environment variable may have put in it. */
export const shownAddress = ({ address }: Connection) => address.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
