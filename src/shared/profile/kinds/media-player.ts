import type { EntityKind } from '../entity-builder';
import { fixedIfKnown, setsNumber, setsText, setsWord } from '../native-side';

/** In the order of the native API's enums. */
const STATES = ['NONE', 'IDLE', 'PLAYING', 'PAUSED', 'ANNOUNCING', 'OFF', 'ON'];
const COMMANDS =
  'play pause stop mute unmute toggle volume_up volume_down enqueue repeat_one repeat_off clear_playlist turn_on turn_off'.split(
    ' ',
  );

export const mediaPlayer: EntityKind = {
  describe(entity) {
    entity.monitor('state', { kind: 'text' });
    entity.buttons(['play', 'pause', 'stop'], 'state');
    entity.setting('volume', { kind: 'slider', min: 0, max: 100, step: 1, unit: '%' });
    entity.action(
      'play_url',
      { kind: 'text', minLength: 1, maxLength: 1000 },
      { level: 'url', description: 'Play a URL' },
    );
  },
  initial: { state: 'IDLE', volume: '100' },
  obey: (action) => ({ state: { play: 'PLAYING', play_url: 'PLAYING', pause: 'PAUSED', stop: 'IDLE' }[action] }),
  bridge: `report("", media_player::media_player_state_to_string(entity->state));
report("volume/", fixed(entity->volume * 100, 0));
obey("", [](auto &call, const std::string &payload) { call.set_command(payload); });
obey("url/", [](auto &call, const std::string &payload) { call.set_media_url(payload); });
obey("volume/", [](auto &call, const std::string &payload) {
  if (auto percent = parse_number<float>(payload)) call.set_volume(*percent / 100);
});`,
  native: {
    report: (state) => ({
      '': state.word('state', STATES, 'UNKNOWN'),
      volume: fixedIfKnown(Math.fround(state.number('volume') * 100), 0),
    }),
    commands: { '': setsWord('command', COMMANDS), url: setsText('mediaUrl'), volume: setsNumber('volume', 100) },
  },
};
