#include "block.h"
#include <forward_list>
#include <utility>

namespace esphome::wirebench_stamp {

// Constant, since esptool may cut a segment of variables in two.
__attribute__((used)) static const char BLOCK[2048] = "WIREBENCH-STAMP-1";

const char *value_of(const char *key, size_t length) {
  const char *entry = BLOCK;
  // Otherwise the compiler would work with what it has put there.
  asm volatile("" : "+r"(entry));
  while (*(entry += strlen(entry) + 1) != '\0') {
    if (strncmp(entry, key, length) == 0 && entry[length] == '=') return entry + length + 1;
  }
  return nullptr;
}

const char *name() {
  const char *stamped = value_of("name", 4);
  return stamped != nullptr ? stamped : "not-stamped";
}

const char *filled(const char *literal) {
  static constexpr char PLACEHOLDER[] = "wbstamp-";
  static std::forward_list<std::pair<const char *, std::string>> known;
  for (const auto &[from, to] : known) {
    if (from == literal) return to.c_str();
  }
  std::string &text = known.emplace_front(literal, "").second;
  const char *rest = literal;
  while (const char *found = strstr(rest, PLACEHOLDER)) {
    const char *key = found + strlen(PLACEHOLDER);
    const size_t length = strspn(key, "abcdefghijklmnopqrstuvwxyz");
    text.append(rest, found);
    if (const char *value = value_of(key, length)) text += value;
    rest = key + length;
  }
  return text.append(rest).c_str();
}

}  // namespace esphome::wirebench_stamp
