// The stamp's network, and the one before it, which is tried when that does not answer.
#pragma once
#include "esphome/core/defines.h"
#include "esphome/core/preferences.h"

namespace esphome::wirebench_stamp {

class Networks {
 public:
  void setup(uint32_t build);
  void loop();
  void dump_config();

 protected:
  void use_wifi_();
  void use_broker_();
  void on_broker_failure_();

  /// Wi-Fi and broker fall back apart: a new broker may be reached over the old Wi-Fi.
  bool is_on_old_wifi_{false}, is_on_old_broker_{false};
  bool has_old_wifi_{false}, is_connected_{false};
  uint8_t wifi_switches_{0}, broker_failures_{0};
  uint32_t wifi_since_{0};

#ifdef USE_DEEP_SLEEP
  /// A sleeper is not awake for long enough to try both, so each wake leaves word for the next.
  struct NextWake {
    uint32_t build;
    bool old_wifi, old_broker;
    uint8_t wakes;
  } next_{};
  ESPPreferenceObject stored_;
#endif
};

}  // namespace esphome::wirebench_stamp
