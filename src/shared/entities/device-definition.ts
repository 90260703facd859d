import { z } from 'zod';
import { findOwnComponent } from '../definitions/catalogue';
import { readSource } from '../definitions/import/source';
import { isFileSection, partShape, type Part } from '../definitions/part';
import type { SecretValue } from '../definitions/secrets';
import { settingsSchema } from '../definitions/settings';
import { messageOf } from '../api/errors';
import { plainMessage } from '../api/validation-messages';
import { checkSchema, MAX_CHECKS } from '../checks/check';
import { maskPart, secretsOfDesign } from '../secrets/design-secrets';
import { isPlainName } from '../files/plain-name';
import { defineEntity, SECRET_MASK } from './entity';

export const MAX_PARTS = 500;

/** ESPHome's own parts are judged when they are saved, as what is stored must open with any version of it. */
export const partSchema = partShape.superRefine(({ type, params }, context) => {
  if (!/^\w+(\.\w+){0,2}$/.test(type) || type.split('.').some(isFileSection)) {
    const message = `There is no component "${type}". GET devicecomponents lists the types.`;
    return context.addIssue({ code: 'custom', path: ['type'], message });
  }
  for (const { path, message } of findOwnComponent(type)?.schema.safeParse(params, { error: plainMessage }).error
    ?.issues ?? []) {
    context.addIssue({ code: 'custom', path: ['params', ...path], message });
  }
});

const yamlText = z.string().superRefine((text, context) => {
  try {
    readSource(text);
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) });
  }
});

/** Leading `../` is taken care of at the build; nothing else may leave its folder or replace what is written there. */
export const isIncludablePath = (path: string) =>
  path
    .replace(/^(\.\.\/){1,16}/, '')
    .split('/')
    .every((name) => name !== '' && isPlainName(name)) && !/^(secrets\.yaml$|\.esphome)/i.test(path);

const files = z.record(z.string(), z.string()).refine((record) => Object.keys(record).every(isIncludablePath), {
  error: 'A file needs a path such as common/base.yaml, with ".." only at its start, and other than secrets.yaml',
});

const secretValue: z.ZodType<SecretValue, SecretValue> = z.lazy(() =>
  z.union([z.string(), z.array(secretValue), z.record(z.string(), secretValue)], {
    error: 'Must be text, or a list or mapping of texts',
  }),
);

export const definitionSecrets = z.record(z.string(), secretValue).optional();

const config = z.object({
  components: z.array(partSchema).max(MAX_PARTS).default([]),
  /** The values of the `!secret` names in `yaml`. */
  secrets: definitionSecrets,
  /** What `yaml` includes, by relative path. */
  files: files.optional(),
  /** Present when `yaml` is a whole ESPHome file. `board` is the board chosen for it on import. */
  imported: z
    .object({
      board: z.string(),
      /** Without it, the parts are as the first release read them: see `withPartsReadAgain`. */
      hasEveryEntry: z.boolean().optional(),
      /** Its boards were running before Wirebench came, so a build keeps the file's name, sign-ins, prefix and broker. */
      keepsIdentity: z.boolean().optional(),
      /** Wirebench does not contact those boards by itself. */
      leavesBoardsAlone: z.boolean().optional(),
    })
    .optional(),
});

export const definitionName = z.string().trim().min(1).max(64);

export const definitionSchema = z.object({
  name: definitionName.meta({ search: true, static: true }),
  board: z
    .string()
    .min(1)
    .meta({ search: true, refersTo: 'deviceboards', generateOptions: { url: '/adminapi/v1/deviceboards?all=1' } }),
  sdk: z
    .string()
    .min(1)
    .default('esphome')
    .meta({
      label: 'SDK',
      search: true,
      dependsOn: 'board',
      generateOptions: { url: '/adminapi/v1/deviceboards/{board}/sdks' },
    }),
  sharedImage: z.boolean().optional().meta({
    label: 'One image for all its devices',
    hint: 'Built once, and stamped with each name, password and network. No physical board has run this yet',
  }),
  subsystems: z.record(z.string(), z.unknown()).optional().meta({ hidden: true, adminOnly: true }),
  config: config.optional().meta({ adminOnly: true }),
  settings: settingsSchema.optional().meta({ hidden: true }),
  checks: z.array(checkSchema).max(MAX_CHECKS).optional().meta({ hidden: true, adminOnly: true }),
  yaml: yamlText.optional().meta({
    label: 'YAML',
    hint: 'Hand-written YAML, merged over what the components generate',
    multiline: true,
    monospace: true,
    size: 2,
    adminOnly: true,
  }),
});

/** Which file of a linked folder a definition stands for. */
export interface FolderLink {
  folder: string;
  path: string;
  hostname: string;
  /** Why nothing can be built from the file as it is. If it cannot be read, the definition is its last readable text. */
  problem?: string;
}

/** The core adds `linked`. It is outside the schema, so that no form, import or kit can set it. */
export type DeviceDefinition = z.output<typeof definitionSchema> & { linked?: FolderLink };

const maskValues = (record?: Record<string, unknown>) =>
  record && Object.fromEntries(Object.keys(record).map((key) => [key, SECRET_MASK]));

/** Free text can hold a password anywhere, so only the start that lists show is kept. */
const maskYaml = (yaml: string) => yaml.slice(0, 5) + SECRET_MASK;

/** So it is with the keys of an imported entry, which are that text with its substitutions filled in. */
const maskEntry = (part: Part) =>
  part.origin && !findOwnComponent(part.type) ? { ...part, params: maskValues(part.params)! } : maskPart(part);

/** All of a definition that can hold code: its YAML, its files, and the parts of ESPHome's that were drawn. */
export const runnableCodeOf = ({ yaml, config }: Partial<DeviceDefinition>) =>
  JSON.stringify([
    yaml,
    config?.files,
    ...(config?.components ?? []).flatMap(({ type, params, origin }) =>
      origin || findOwnComponent(type) ? [] : { type, params },
    ),
  ]);

export const secretsOfDefinition = ({ config, yaml }: DeviceDefinition) =>
  secretsOfDesign({ ...config, parts: config?.components, yaml });

export const deviceDefinition = defineEntity<DeviceDefinition, 'devicedefinitions'>({
  name: 'devicedefinitions',
  singular: 'device definition',
  plural: 'device definitions',
  idField: 'name',
  access: { read: 'viewDevices' },
  schema: definitionSchema,
  redact: (item) => ({
    ...item,
    yaml: item.yaml && maskYaml(item.yaml),
    config: item.config && {
      ...item.config,
      components: item.config.components.map(maskEntry),
      secrets: maskValues(item.config.secrets),
      files: maskValues(item.config.files),
    },
  }),
  secretsOf: secretsOfDefinition,
});
