import fc from 'fast-check';
import { expect, test } from 'vitest';
import { topicMatches } from '@shared/broker/topics';
import { importDefinition } from '@shared/definitions/import/importing';
import { boardAnnouncedBy, EntityAnnouncement } from '@shared/links/announced-entities';
import { boardMqttOf } from '@shared/links/board-mqtt';
import { TopicIndex, withoutOverlap } from '@shared/links/board-topics';
import { kinds } from '@shared/profile/kinds';
import { withUsualTopics } from '@shared/profile/own-topics';
import { profileSchema } from '@shared/profile/profile';
import { withEntities } from '@shared/profile/subsystems';
import { boards, cores, designFrom } from '../support/designs';

function mqttOf(yaml, { esphome = '', hostname, ...rest } = {}) {
  const whole = `esphome:\n  name: pool-pump\n${esphome}esp32:\n  board: esp32dev\n${yaml}`;
  return boardMqttOf({ ...designFrom(importDefinition('kind', whole, boards, cores)), ...rest }, { hostname });
}

test('a section in a package is read through substitutions and secrets', () => {
  const yaml = 'substitutions:\n  room: !secret room\n  word: !secret word\npackages:\n  - !include net.yaml\n';
  const net = 'mqtt:\n  broker: !secret host\n  username: 7\n  password: ${word}\n  topic_prefix: home/${room}\n';
  const secrets = { room: 'pool', word: '00$a', host: 'Hub.lan' };
  expect(mqttOf(yaml, { files: { 'net.yaml': net }, secrets })).toMatchObject({
    access: { host: 'hub.lan', port: 1883, username: '7', password: '00$a' },
    topics: { hostname: 'pool-pump', prefix: 'home/pool', will: { topic: 'home/pool/status', payload: 'offline' } },
  });
  expect(mqttOf('# no mqtt here\napi:\n')).toBeUndefined();
});

test('what is switched off is left out, and what is said to the board is not taken for its word', () => {
  const { topics } = mqttOf(`mqtt:
  broker: hub
  will_message:
  log_topic: logs/pump
  on_message: [{ topic: pool-pump/call, then: [logger.log: Called] }]
`);
  expect(topics.will).toBeUndefined();
  const meaningAt = (topic) => new TopicIndex([{ topics }]).read(topic, 'online')[0]?.meaning;
  expect(['logs/pump', 'pool-pump/status', 'pool-pump/call', 'pool-pumps/x'].map(meaningAt)).toEqual([
    { endpoint: 'debug' },
    { presence: 'online' },
    undefined,
    undefined,
  ]);
});

test('a MAC suffix goes into the prefix but not the status topic, and must be known', () => {
  const [yaml, esphome] = ['mqtt:\n  broker: hub\n', '  name_add_mac_suffix: true\n'];
  expect(mqttOf(yaml, { esphome, hostname: 'pool-pump-a1b2c3' }).topics).toMatchObject({
    prefix: 'pool-pump-a1b2c3',
    birth: { topic: 'pool-pump/status' },
  });
  expect(() => mqttOf(yaml, { esphome, hostname: 'pool-pump' })).toThrow('MAC address');
});

test('the filters that are subscribed to bring each wanted topic exactly once', () => {
  const topic = fc.array(fc.constantFrom('a', 'b', 'ab'), { minLength: 1, maxLength: 3 }).map((all) => all.join('/'));
  const filters = fc.array(
    fc.oneof(
      topic,
      topic.map((each) => `${each}/#`),
    ),
  );
  const property = fc.property(filters, topic, (all, sent) => {
    const count = (list) => list.filter((filter) => topicMatches(filter, sent)).length;
    expect(count(withoutOverlap(all))).toBe(Math.min(count(all), 1));
  });
  fc.assert(property, { seed: 17 });
});

test('whatever a board announces gives a valid profile, and topics without wildcards', () => {
  const keys =
    'name stat_t cmd_t avty_t min max step ops modes fx_list sug_dsp_prc temp_step spd_rng_max sup_feat mode';
  const said = fc.dictionary(
    fc.constantFrom(...keys.split(' ')),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant('a/#')),
  );
  const property = fc.property(fc.constantFrom(...Object.keys(kinds)), said, (kind, fields) => {
    const payload = JSON.stringify({ ...fields, dev: { ids: 'a4cf12000001' } });
    const { profile, topics } = boardAnnouncedBy([EntityAnnouncement.read(`ha/${kind}/plug/x/config`, payload)]);
    expect(withEntities([], withUsualTopics(profileSchema.parse(profile)), 'plug')).toHaveLength(1);
    expect([topics.prefix, topics.birth?.topic, ...Object.values(topics.own)].join()).not.toMatch(/[+#]/);
  });
  fc.assert(property, { seed: 17 });
});
