import { getOrInsert } from '../maps';
import { allComponents } from './catalogue';
import type { Component } from './component';
import { esphomeFacts, type EsphomeFacts } from './esphome/facts';
import { keywordsOf } from './esphome/labels';

interface Indexed {
  component: Component;
  name: string;
  /** For a name such as `sht4x`, which stands for several part numbers. */
  family?: RegExp;
  rest: string;
}

/** People write a part number with or without its dashes, and I²C and 1-Wire in many ways. */
const plain = (text: string) =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/one[ _-]?wire/g, '1wire')
    .replace(/-/g, '')
    .replace(/[_.,]/g, ' ');

const indexes = new WeakMap<EsphomeFacts, Indexed[]>();

function indexed(component: Component): Indexed {
  const { label, type, description, pins, esphome } = component;
  const family = /[a-z]+\d+x+\d*/.exec(type)?.[0];
  return {
    component,
    name: ` ${plain(`${label} ${type}`)} `,
    family: family ? new RegExp(`^${family.replaceAll(/(?<=\dx*)x/g, '\\w')}\\w?$`) : undefined,
    rest: ` ${plain(`${description} ${Object.values(pins)[0]?.bus ?? ''} ${esphome ? keywordsOf(esphome) : ''}`)} `,
  };
}

function scoreOf({ name, family, rest }: Indexed, word: string): number {
  if (name.includes(` ${word} `)) return 6;
  if (family?.test(word)) return 5;
  if (name.includes(` ${word}`)) return 4;
  if (rest.includes(` ${word} `)) return 3;
  if (name.includes(word)) return 2;
  return rest.includes(` ${word}`) ? 1 : 0;
}

/** Those that match every word: by name or part number, by what they measure, or by bus. The best come first, and ours before ESPHome's. */
export function searchComponents(text: string): Component[] {
  const facts = esphomeFacts();
  const index = getOrInsert(indexes, facts, () => allComponents().map(indexed));
  const words = plain(text).split(/\s+/).filter(Boolean);
  const scored = index.flatMap((each) => {
    const scores = words.map((word) => scoreOf(each, word));
    if (scores.includes(0)) return [];
    const own = each.component.esphome ? 0 : scores.every((score) => score >= 4) ? 100 : 0.5;
    return { component: each.component, score: scores.reduce((sum, score) => sum + score, own) };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ component }) => component);
}
