import type { Node } from 'js-yaml';
import { expanded, keyText, readYaml } from './yaml/reading';
import { literal, toNode, writeNode } from './yaml/writing';

/** A secret may be a whole list or mapping, such as Wi-Fi's `networks`. */
export type SecretValue = string | SecretValue[] | { [key: string]: SecretValue };
export type Secrets = Record<string, SecretValue>;

export function asTyped(node: Node): SecretValue {
  if (node.kind === 'sequence') return node.items.map(asTyped);
  if (node.kind !== 'mapping') return keyText(node);
  return Object.fromEntries(node.items.map(({ key, value }) => [keyText(key), asTyped(value)]));
}

/** The values in a secrets.yaml, each as it is typed there. */
export function secretsIn(text: string): Secrets {
  const file = readYaml(text);
  return asTyped(expanded(file, file.root)) as Secrets;
}

export function allLiteral(value: SecretValue): unknown {
  if (typeof value === 'string') return literal(value);
  if (Array.isArray(value)) return value.map(allLiteral);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, allLiteral(inner)]));
}

/** The text of a secrets.yaml from which ESPHome reads exactly these values. */
export const secretsFile = (secrets: Secrets) =>
  Object.keys(secrets).length > 0 ? writeNode(toNode(allLiteral(secrets))) : '';

export const textsIn = (value: SecretValue): string[] =>
  typeof value === 'string' ? [value] : Object.values(value).flatMap(textsIn);
