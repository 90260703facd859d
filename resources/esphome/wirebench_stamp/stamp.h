#pragma once
#include "block.h"
#include "esphome/core/component.h"
#include "networks.h"

namespace esphome::wirebench_stamp {

class Stamp : public Component {
 public:
  void setup() override;
  void loop() override;
  void dump_config() override;
  /// After the settings have their stored values, and before any network.
  float get_setup_priority() const override { return setup_priority::AFTER_BLUETOOTH; }
  /// An image with no stamp has no passwords, so it stays off the network.
  bool can_proceed() override { return this->is_stamped_; }

 protected:
  void apply_settings_(uint32_t build);

  bool is_stamped_{false};
  Networks networks_;
};

}  // namespace esphome::wirebench_stamp
