import { isPlainObject } from '../values';
import { valueOfText } from './payload';
import { kindNamed } from '../profile/kinds';
import { ownTopicsOf } from '../profile/own-topics';
import { MOST_ENTITIES, type Profile, type ResolvedEntity } from '../profile/profile';
import { usualTopics, type BoardTopics } from './board-topics';
import { macIn, shownText } from './discovery-message';

/** Home Assistant's discovery, under any prefix of one level: `{prefix}/{kind}/{hostname}/{object id}/config`. */
export const announcementsOf = (hostname: string) => `+/+/${hostname}/+/config`;
const ANNOUNCEMENT = /^([^/]+)\/(\w+)\/([^/]+)\/([\w-]{1,128})\/config$/;
const LONGEST_MESSAGE = 16 * 1024;
const MOST_CHOICES = 256;

/** What a board has said of one entity. Each key comes abbreviated, or with `use_abbreviations: false` in full. */
export class EntityAnnouncement {
  private constructor(
    readonly discoveryPrefix: string,
    readonly level: string,
    readonly hostname: string,
    readonly objectId: string,
    private readonly said: Record<string, unknown>,
  ) {}

  /** Nothing unless it is ESPHome's, whose device is identified by its MAC address alone. */
  static read(topic: string, payload: { length: number; toString(): string }): EntityAnnouncement | undefined {
    const [, prefix, level, hostname, objectId] = ANNOUNCEMENT.exec(topic) ?? [];
    const said = prefix && payload.length <= LONGEST_MESSAGE && valueOfText(payload.toString());
    const announcement = isPlainObject(said) && new this(prefix!, level!, hostname!, objectId!, said);
    return announcement && announcement.device.mac ? announcement : undefined;
  }

  get device() {
    const given = this.value('dev device');
    const device = isPlainObject(given) ? given : {};
    const software = shownText(device.sw ?? device.sw_version) ?? '';
    return {
      mac: macIn(device.ids ?? device.identifiers),
      friendlyName: shownText(device.name),
      version: /\b20\d\d\.\d+\.\d+[\w-]*(?!.*ESPHome)/.exec(software)?.[0],
    };
  }

  /** `keys` are the spellings, with a space between. */
  value(keys: string): unknown {
    return keys.split(' ').reduce<unknown>((found, key) => found ?? this.said[key], undefined);
  }

  has = (keys: string) => Boolean(this.value(keys));
  text = (keys: string) => shownText(this.value(keys));

  number(keys: string): number | undefined {
    const value = this.value(keys);
    return typeof value === 'number' && Math.abs(value) < 1e15 ? value : undefined;
  }

  texts(keys: string): string[] {
    return [this.value(keys)]
      .flat()
      .slice(0, MOST_CHOICES)
      .flatMap((each) => shownText(each) ?? []);
  }

  topic(keys: string): string | undefined {
    const value = this.value(keys);
    return typeof value === 'string' && /^[^+#$\p{Cc}]{1,300}$/u.test(value) ? value : undefined;
  }
}

const within = (value: number | undefined, min: number, max: number) =>
  value !== undefined && value >= min && value <= max ? value : undefined;

type Facts = Partial<Pick<ResolvedEntity, 'kind' | 'platform' | 'settings' | 'calls'>>;

const cover = (said: EntityAnnouncement): Facts => ({
  settings: {
    has_stop: true,
    has_position: said.has('set_pos_t set_position_topic'),
    has_tilt: said.has('tilt_cmd_t tilt_command_topic'),
    mqtt_json_state_payload: said.has('val_tpl value_template'),
  },
});

/** As the settings of a template entity that could do the same. The kinds that are not here have none. */
const FACTS: Record<string, (said: EntityAnnouncement) => Facts> = {
  alarm_control_panel: (said) => ({
    settings: {
      codes: said.has('cod_dis_req code_disarm_required') ? [true] : [],
      requires_code_to_arm: said.has('cod_arm_req code_arm_required'),
      ...Object.fromEntries(said.texts('sup_feat supported_features').map((each) => [`supports_${each}`, true])),
    },
  }),
  binary_sensor: (said) => (said.has('pl_on payload_on') ? { platform: 'status' } : {}),
  climate: (said) => ({
    settings: {
      supported_modes: said.texts('modes'),
      custom_fan_modes: said.texts('fan_modes'),
      supported_swing_modes: said.texts('swing_modes'),
      custom_presets: said.texts('preset_modes'),
      supports_action: said.has('act_t action_topic'),
      supports_current_temperature: said.has('curr_temp_t current_temperature_topic'),
      supports_current_humidity: said.has('curr_hum_t current_humidity_topic'),
      supports_target_humidity: said.has('hum_cmd_t target_humidity_command_topic'),
      supports_two_points: said.has('temp_lo_cmd_t temperature_low_command_topic'),
      visual: {
        min_temperature: said.number('min_temp'),
        max_temperature: said.number('max_temp'),
        min_humidity: said.number('min_hum min_humidity'),
        max_humidity: said.number('max_hum max_humidity'),
        temperature_step: { target_temperature: within(said.number('temp_step'), 0.001, 100) },
      },
    },
  }),
  cover,
  event: (said) => ({ calls: { set_event_types: said.texts('evt_typ event_types') } }),
  fan: (said) => ({
    settings: {
      speed_count: said.number('spd_rng_max speed_range_max'),
      has_oscillating: said.has('osc_cmd_t oscillation_command_topic'),
      has_direction: said.has('dir_cmd_t direction_command_topic'),
    },
  }),
  light(said) {
    const modes = said.texts('supported_color_modes');
    const effects = said.texts('fx_list effect_list').filter((name) => name !== 'None');
    return {
      settings: {
        effects: effects.map((name) => ({ effect: { name } })),
        gamma_correct: modes.some((mode) => mode !== 'onoff') || said.has('brightness') ? 1 : undefined,
        red: modes.some((mode) => mode.startsWith('rgb')),
        white: modes.includes('rgbw') || modes.includes('white'),
        cold_white_color_temperature: said.number('min_mirs min_mireds'),
        warm_white_color_temperature: said.number('max_mirs max_mireds'),
      },
    };
  },
  lock: (said) => ({ settings: { supports_open: said.has('pl_open payload_open') } }),
  number: (said) => ({
    settings: {
      min_value: said.number('min'),
      max_value: said.number('max'),
      step: within(said.number('step'), 1e-6, 1e9),
      mode: said.text('mode')?.toUpperCase(),
    },
  }),
  select: (said) => ({ calls: { set_options: said.texts('ops options') } }),
  // A text sensor is announced as a sensor too, with none of what a number has.
  sensor(said) {
    const decimals = within(said.number('sug_dsp_prc suggested_display_precision'), 0, 10);
    const isNumber = decimals !== undefined || said.has('unit_of_meas unit_of_measurement stat_cla state_class');
    return isNumber ? { settings: { accuracy_decimals: Math.round(decimals ?? 2) } } : { kind: 'text_sensor' };
  },
  text: (said) => ({ settings: { mode: said.text('mode') } }),
  valve: cover,
};

function entityOf(said: EntityAnnouncement): ResolvedEntity {
  const { level, objectId } = said;
  const {
    kind = level,
    platform = 'template',
    settings,
    calls = {},
  } = Object.hasOwn(FACTS, level) ? FACTS[level]!(said) : {};
  const topics = { state_topic: said.topic('stat_t state_topic'), command_topic: said.topic('cmd_t command_topic') };
  const all = {
    entity_category: said.text('ent_cat entity_category'),
    device_class: said.text('dev_cla device_class'),
    unit_of_measurement: said.text('unit_of_meas unit_of_measurement'),
    ...(platform !== 'status' && topics),
    ...settings,
  };
  const name = said.text('name') ?? said.device.friendlyName ?? objectId;
  const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  return { kind, id: objectId, name, objectId, platform, ancestors: [], settings: given, calls };
}

/** No message gives the prefix, but an entity on its default topics shows it. */
function prefixIn(said: EntityAnnouncement): string | undefined {
  const topic = said.topic('stat_t state_topic cmd_t command_topic mode_cmd_t mode_command_topic') ?? '';
  const end = topic.lastIndexOf(`/${said.level}/${said.objectId}/`);
  return end > 0 ? topic.slice(0, end) : undefined;
}

/** A board with no file, as it has described itself. */
export interface AnnouncedBoard {
  profile: Profile;
  topics: BoardTopics;
}

/** From one board's announcements. Nothing if no entity of a kind that we know is among them. */
export function boardAnnouncedBy(announcements: EntityAnnouncement[]): AnnouncedBoard | undefined {
  const all = announcements.filter(({ level }) => kindNamed(level)).slice(0, MOST_ENTITIES);
  if (!all[0]) return undefined;
  const { hostname, discoveryPrefix, device } = all[0];
  const prefix = all.map(prefixIn).find(Boolean) ?? hostname;
  const mqtt = { broker: '', port: 0, prefix, hasUsername: false };
  const entities = all.map(entityOf);
  const profile = {
    esphome: device.version ?? '',
    name: hostname,
    mqtt,
    hasApi: false,
    isOtaProtected: false,
    entities,
  };
  const available = all.find((said) => said.topic('avty_t availability_topic'));
  const status = (keys: string, usual: string) =>
    available && {
      topic: available.topic('avty_t availability_topic')!,
      payload: available.text(keys) ?? usual,
      retain: true,
    };
  const [birth, will] = [
    status('pl_avail payload_available', 'online'),
    status('pl_not_avail payload_not_available', 'offline'),
  ];
  return {
    profile,
    topics: { ...usualTopics(hostname, prefix), discoveryPrefix, birth, will, own: ownTopicsOf(profile) },
  };
}
