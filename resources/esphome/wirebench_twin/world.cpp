#include "world.h"
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>
#include <atomic>
#include <csignal>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#ifdef USE_MQTT
#include "esphome/components/mqtt/mqtt_client.h"
#endif

namespace esphome::wirebench_twin {
namespace {

const int LINE = 3;
// An ESP32's task watchdog. It counts processor time here, so that a busy or sleeping computer is no fault.
const clock_t WATCHDOG = 5 * CLOCKS_PER_SEC;

struct Listener {
  std::string endpoint;
  std::function<void(JsonVariant)> call;
};

JsonDocument start, changed_outputs;
std::vector<Listener> listeners;
// Since they were last told, so that an action in a tight loop costs one line a pass.
std::map<std::string_view, unsigned> runs;
std::mutex received_lock;
std::deque<std::string> received;
std::atomic<unsigned> passes;
bool network;
unsigned unanswered;

// Ends the program when Wirebench has gone, however it went.
void receive() {
  static std::string unread;
  char bytes[4096];
  const ssize_t count = read(LINE, bytes, sizeof(bytes));
  if (count < 0 && errno == EINTR) return;
  if (count <= 0) _exit(0);
  unread.append(bytes, count);
  const std::lock_guard guard(received_lock);
  for (size_t end; (end = unread.find('\n')) != std::string::npos; unread.erase(0, end + 1))
    received.push_back(unread.substr(0, end));
}

// In a thread of its own, so that a lambda that never returns cannot keep the program alive.
void listen() {
  for (clock_t last_pass = clock();;) {
    pollfd line{LINE, POLLIN, 0};
    if (poll(&line, 1, 1000) > 0) receive();
    if (passes.exchange(0) > 0) last_pass = clock();
    if (clock() - last_pass > WATCHDOG) raise(SIGXCPU);
  }
}

bool next_message(JsonDocument &message) {
  const std::lock_guard guard(received_lock);
  if (received.empty()) return false;
  deserializeJson(message, received.front());
  received.pop_front();
  return true;
}

void send(const char *event, const std::string &details) {
  const std::string line = std::string("{\"") + event + "\":" + details + "}\n";
  for (size_t sent = 0; sent < line.size();) {
    const ssize_t count = write(LINE, line.data() + sent, line.size() - sent);
    if (count < 0 && errno != EINTR) _exit(0);
    if (count > 0) sent += count;
  }
}

void send_runs() {
  if (runs.empty()) return;
  JsonDocument counts;
  for (const auto &[key, count] : runs) counts[std::string(key)] = count;
  tell("ran", counts);
  runs.clear();
}

void send_outputs() {
  if (changed_outputs.isNull()) return;
  tell("outputs", changed_outputs);
  changed_outputs.clear();
}

// A clean disconnection, so that neither a goodbye nor the will says "offline".
void leave_quietly() {
#ifdef USE_MQTT
  mqtt::global_mqtt_client->disable_shutdown_message();
#endif
  raise(SIGTERM);
}

}  // namespace

World::World(const char *manifest) {
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  while (!next_message(start)) receive();
  network = start["network"];
  send("booted", manifest);
  std::thread(listen).detach();
}

// One change a pass, answered in the next, so that the firmware has seen each before the one that follows.
void World::loop() {
  passes++;
  send_runs();
  send_outputs();
  for (; unanswered > 0; unanswered--) send("applied", "true");
  JsonDocument message;
  if (!next_message(message)) return;
  if (message["quiet"]) leave_quietly();
  network = message["network"] | network;
  for (auto &listener : listeners)
    if (message["endpoint"] == listener.endpoint) listener.call(message["value"]);
  unanswered++;
}

JsonVariant at_start() { return start; }
bool has_network() { return network; }
void tell(const char *event, const JsonVariant &details) { send(event, details.json()); }
JsonMember output(const std::string &endpoint) { return changed_outputs[endpoint]; }
void ran(const char *key) { runs[key]++; }

void on_input(const std::string &endpoint, std::function<void(JsonVariant)> listener) {
  if (start["inputs"].containsKey(endpoint)) listener(start["inputs"][endpoint]);
  listeners.push_back({endpoint, std::move(listener)});
}

// A board's clock starts at zero, and the host's when the computer did.
void time_since_boot(timespec *time) {
  clock_gettime(CLOCK_MONOTONIC, time);
  static const long long boot = time->tv_sec * 1000000000LL + time->tv_nsec;
  const long long passed = time->tv_sec * 1000000000LL + time->tv_nsec - boot;
  *time = {time_t(passed / 1000000000), long(passed % 1000000000)};
}

void end_program(const char *event, const JsonVariant &details) {
  send_runs();
  send_outputs();
  tell(event, details);
  _exit(0);
}

void restart() { end_program("restarting", JsonVariant()); }

}  // namespace esphome::wirebench_twin
