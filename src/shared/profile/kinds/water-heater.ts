import type { EntityKind } from '../entity-builder';
import { fixedIfKnown, onOff, setsNumber, setsSwitch, setsWord } from '../native-side';

/** In the order of ESPHome's enum. */
const MODES = ['off', 'eco', 'electric', 'performance', 'high_demand', 'heat_pump', 'gas'];

export const waterHeater: EntityKind = {
  describe(entity) {
    const optional = entity.platform !== 'template' || undefined;
    const own = entity.texts('supported_modes').map((mode) => mode.toLowerCase());
    const [min, max] = [entity.number('visual.min_temperature') ?? 30, entity.number('visual.max_temperature') ?? 75];
    const step = entity.number('visual.target_temperature_step') ?? 1;
    if (optional || entity.has('current_temperature'))
      entity.monitor(
        'current_temperature',
        { kind: 'number', unit: '°C', decimals: 1, typical: [min, max] },
        { optional },
      );
    entity.setting(
      'mode',
      { kind: 'select', options: own.length > 0 ? own : MODES },
      { optional: own.length === 0 || undefined },
    );
    entity.setting('target_temperature', { kind: 'slider', min, max, step, unit: '°C' }, { mayStaySilent: true });
    for (const [name, key] of Object.entries({ power: 'is_on', away: 'away' }))
      if (optional || entity.has(key)) entity.setting(name, { kind: 'switch', on: 'ON', off: 'OFF' }, { optional });
  },
  bridge: `using namespace water_heater;
static const char *const MODES[] = {${MODES.map((mode) => `"${mode}"`).join(', ')}};
auto traits = entity->get_traits();
bool has_modes = !traits.get_supported_modes().empty() && entity->get_mode() < ${MODES.length};
report("mode/", has_modes ? MODES[entity->get_mode()] : "");
report("current_temperature/", fixed(entity->get_current_temperature(), 1));
report("target_temperature/", fixed(entity->get_target_temperature(), 1));
report("power/", !traits.has_feature_flags(WATER_HEATER_SUPPORTS_ON_OFF) ? "" : entity->is_on() ? "ON" : "OFF");
report("away/", !traits.get_supports_away_mode() ? "" : entity->is_away() ? "ON" : "OFF");
obey("mode/", [](auto &call, const std::string &payload) { call.set_mode(payload); });
obey("target_temperature/", [](auto &call, const std::string &payload) {
  call.set_target_temperature(parse_number<float>(payload).value_or(NAN));
});
obey("power/", [entity](auto &call, const std::string &payload) {
  call.set_on(payload == "TOGGLE" ? !entity->is_on() : payload == "ON");
});
obey("away/", [entity](auto &call, const std::string &payload) {
  call.set_away(payload == "TOGGLE" ? !entity->is_away() : payload == "ON");
});`,
  native: {
    resolve(listed) {
      const has = (feature: number) => (listed.number('supportedFeatures') & feature) > 0;
      const visual = {
        min_temperature: listed.decimal('minTemperature'),
        max_temperature: listed.decimal('maxTemperature'),
        target_temperature_step: listed.decimal('targetTemperatureStep') || undefined,
      };
      return {
        settings: {
          visual,
          supported_modes: listed.words('supportedModes', MODES),
          current_temperature: has(1),
          away: has(8),
          is_on: has(16),
        },
      };
    },
    report: (state, listed) => ({
      mode: listed.numbers('supportedModes').length > 0 ? state.word('mode', MODES) : undefined,
      current_temperature: fixedIfKnown(state.number('currentTemperature'), 1),
      target_temperature: fixedIfKnown(state.number('targetTemperature'), 1),
      power: onOff(state.flag('onState')),
      away: onOff(state.flag('awayState')),
    }),
    commands: {
      mode: setsWord('mode', MODES),
      target_temperature: setsNumber('targetTemperature'),
      power: setsSwitch('onState'),
      away: setsSwitch('awayState'),
    },
  },
};
