// The twin's line to Wirebench, which plays the world around the board: one JSON object a line, on descriptor 3.
#pragma once
#include <ctime>
#include <functional>
#include <string>
#include "esphome/core/component.h"
#include "json.h"

namespace esphome::wirebench_twin {

class World : public Component {
 public:
  // Waits for the state of the world, and tells what this program has.
  explicit World(const char *manifest);
  void loop() override;
};

// What Wirebench said at the start: `inputs`, `network`, `wokenBy`, `resetReason` and `broker`.
JsonVariant at_start();
bool has_network();
void tell(const char *event, const JsonVariant &details);

// Calls `listener` with the input's present value, and again whenever it is set.
void on_input(const std::string &endpoint, std::function<void(JsonVariant)> listener);
JsonMember output(const std::string &endpoint);
// Counts a run of a rule's action. `key` is a literal.
void ran(const char *key);

void time_since_boot(timespec *time);
[[noreturn]] void end_program(const char *event, const JsonVariant &details);
[[noreturn]] void restart();

}  // namespace esphome::wirebench_twin
