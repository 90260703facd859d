// The chip's part of ESPHome's own deep sleep: the program ends, and Wirebench starts it again.
#include "esphome/core/defines.h"
#ifdef USE_DEEP_SLEEP
#include "esphome/components/deep_sleep/deep_sleep_component.h"
#include "stand_ins.h"

namespace esphome::deep_sleep {
using namespace wirebench_twin;

#ifdef USE_DEEP_SLEEP_ON_WAKE
WakeupCause get_wakeup_cause() {
  const JsonVariant cause = at_start()["wokenBy"];
  return cause == "timer" ? WAKEUP_CAUSE_TIMER : cause == "pin" ? WAKEUP_CAUSE_GPIO : WAKEUP_CAUSE_NONE;
}
#endif

optional<uint32_t> DeepSleepComponent::get_run_duration_() const { return this->run_duration_; }
void DeepSleepComponent::dump_config_platform_() {}
bool DeepSleepComponent::should_teardown_() { return true; }

bool DeepSleepComponent::prepare_to_sleep_() {
  if (keep_awake_pin == nullptr || !keep_awake_pin->digital_read()) return true;
  this->defer_sleep_();
  return false;
}

void DeepSleepComponent::deep_sleep_() {
  JsonDocument milliseconds;
  if (this->sleep_duration_.has_value()) milliseconds.set(*this->sleep_duration_ / 1000);
  end_program("sleeping", milliseconds);
}

}  // namespace esphome::deep_sleep
#endif
