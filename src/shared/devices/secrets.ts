import type { Node } from 'js-yaml';
import { secretsNamedIn } from '../assistant/redact';
import { secrecyOf } from '../assistant/secret-names';
import { readSource } from './import/source';
import type { Part } from './part';
import { expanded, isRecord, keyText, readYaml } from './yaml/reading';
import { literal, Tagged, toNode, writeNode } from './yaml/writing';

/** A secret may be a whole list or mapping, such as Wi-Fi's `networks`. */
export type SecretValue = string | SecretValue[] | { [key: string]: SecretValue };
export type Secrets = Record<string, SecretValue>;

function asTyped(node: Node): SecretValue {
  if (node.kind === 'sequence') return node.items.map(asTyped);
  if (node.kind !== 'mapping') return keyText(node);
  return Object.fromEntries(node.items.map(({ key, value }) => [keyText(key), asTyped(value)]));
}

/** The values in a secrets.yaml, each as it is typed there. */
export function secretsIn(text: string): Secrets {
  const file = readYaml(text);
  return asTyped(expanded(file, file.root)) as Secrets;
}

function allLiteral(value: SecretValue): unknown {
  if (typeof value === 'string') return literal(value);
  if (Array.isArray(value)) return value.map(allLiteral);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, allLiteral(inner)]));
}

/** The text of a secrets.yaml from which ESPHome reads exactly these values. */
export const secretsFile = (secrets: Secrets) =>
  Object.keys(secrets).length > 0 ? writeNode(toNode(allLiteral(secrets))) : '';

export const textsIn = (value: SecretValue): string[] =>
  typeof value === 'string' ? [value] : Object.values(value).flatMap(textsIn);

export const isSecretKey = (key: string) => key === 'key' || secrecyOf(key) === 'secret';

function inlineSecrets(value: unknown, key = ''): unknown[] {
  // A password that starts with "!" and has no quotes is read as a tag, which ESPHome's error then names.
  if (value instanceof Tagged) return isSecretKey(key) && value.text === '' ? [value.tag] : [];
  if (!isRecord(value) && !Array.isArray(value)) return isSecretKey(key) ? [value] : [];
  return Object.entries(value).flatMap(([name, inner]) => inlineSecrets(inner, name));
}

/** All that a log of this design's build must not show. */
export function secretValuesOf(
  { parts, yaml, files }: { parts: Part[]; yaml: string; files: Record<string, string> },
  secrets: Secrets,
): string[] {
  const values = [
    ...textsIn(secrets),
    ...parts.map(({ params }) => params.password),
    ...inlineSecrets(readSource(yaml).config),
    ...Object.entries(files).flatMap(([path, text]) => secretsNamedIn(text, path)),
  ];
  return [...new Set(values)].filter((value) => typeof value === 'string').filter(Boolean);
}
