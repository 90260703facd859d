#include "stamp.h"
#include "esphome/core/application.h"
#include "esphome/core/helpers.h"
#include "esphome/core/log.h"

namespace esphome::wirebench_stamp {

static const char *const TAG = "stamp";

void Stamp::setup() {
  const char *build = value_of("build");
  this->is_stamped_ = build != nullptr;
  if (!this->is_stamped_) {
    this->set_interval(3000, [] { ESP_LOGE(TAG, "This shared image has no stamp. Flash it from a device's page."); });
    return;
  }
  this->networks_.setup(fnv1_hash(build));
  this->apply_settings_(fnv1_hash(build));
}

void Stamp::loop() {
  if (this->is_stamped_) this->networks_.loop();
}

// Once for each stamp, so that a value that came over MQTT since then outlasts a restart.
void Stamp::apply_settings_(uint32_t build) {
#ifdef USE_NUMBER
  auto stored = global_preferences->make_preference<uint32_t>(0x57425331, true);
  uint32_t applied = 0;
  if (stored.load(&applied) && applied == build) return;
  for (auto *number : App.get_numbers()) {
    const char *value = value_of(number->get_name().str());
    if (value == nullptr || !number->is_internal()) continue;
    number->make_call().set_value(strtof(value, nullptr)).perform();
    stored.save(&build);
  }
#endif
}

void Stamp::dump_config() {
  ESP_LOGCONFIG(TAG, "Stamped as %s", name());
  this->networks_.dump_config();
}

}  // namespace esphome::wirebench_stamp
