import { Places, type Files } from '../definitions/import/places';
import { endpointUnder } from '../links/mqtt-topics';
import { entityEndpoint, objectIdOf } from './entity-builder';
import { kindNamed } from './kinds';
import type { Profile, ResolvedEntity } from './profile';

const TOPIC_SETTING = /^(?:(\w+)_)?(state|command)_topic$/;

/** Those of an entity's topic settings that give no endpoint. Over the native API, one that is switched off serves too. */
const strayTopicsOf = ({ settings }: ResolvedEntity, { mqtt, hasApi }: Profile) =>
  Object.entries(settings).filter(
    ([key, topic]) =>
      TOPIC_SETTING.test(key) && (topic && typeof topic === 'string' ? !endpointUnder(mqtt?.prefix, topic) : hasApi),
  );

/** What the firmware calls an entity that has no name. */
const unnamedIn = (files: Files, { name }: Profile) =>
  String(new Places(files).valueAt('esphome', 'friendly_name') ?? name);

function named(profile: Profile, files?: Files): ResolvedEntity[] {
  if (!files || profile.entities.every(({ objectId }) => objectId)) return profile.entities;
  const name = unnamedIn(files, profile);
  return profile.entities.map((entity) => (entity.objectId ? entity : { ...entity, name, objectId: objectIdOf(name) }));
}

/** For a board that keeps its name and topics: an entity that speaks outside the prefix is shown at its usual endpoints. */
export function withUsualTopics(profile: Profile, files?: Files): Profile {
  const entities = named(profile, files).map((entity) => {
    const stray = strayTopicsOf(entity, profile).map(([key]) => key);
    const settings = Object.entries(entity.settings).filter(([key]) => !stray.includes(key));
    return { ...entity, settings: Object.fromEntries(settings) };
  });
  return { ...profile, entities };
}

/** The topics behind those endpoints. */
export function ownTopicsOf(profile: Profile, files?: Files): Record<string, string> {
  const pairs = named(profile, files).flatMap((entity) =>
    strayTopicsOf(entity, profile).flatMap(([key, topic]) => {
      const [, level = '', direction] = TOPIC_SETTING.exec(key)!;
      const topicLevel = kindNamed(entity.kind)?.topicLevel ?? entity.kind;
      const endpoint = entityEndpoint(topicLevel, entity.objectId, level, direction as 'state' | 'command');
      return topic && typeof topic === 'string' ? [[endpoint, topic]] : [];
    }),
  );
  return Object.fromEntries(pairs);
}
