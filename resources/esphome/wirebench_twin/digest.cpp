#include "digest.h"
#include <algorithm>
#include <cmath>

namespace {
uint32_t right(uint32_t word, int bits) { return word >> bits | word << (32 - bits); }
uint32_t fraction_bits(long double value) { return uint32_t((value - floorl(value)) * 4294967296.0L); }

// RFC 1321
void md5(const std::string &padded, uint32_t *state) {
  static const int TURNS[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  const uint32_t start[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  uint32_t sines[64];
  for (int step = 0; step < 64; step++) sines[step] = fraction_bits(fabsl(sinl(step + 1)));
  std::copy_n(start, 4, state);
  for (size_t at = 0; at < padded.size(); at += 64) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    for (int step = 0; step < 64; step++) {
      const uint32_t mixes[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
      const int places[] = {step, 5 * step + 1, 3 * step + 5, 7 * step};
      const auto *bytes = reinterpret_cast<const uint8_t *>(padded.data()) + at + places[step / 16] % 16 * 4;
      const uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | uint32_t(bytes[3]) << 24;
      const uint32_t sum = a + mixes[step / 16] + sines[step] + word;
      a = d, d = c, c = b;
      b += right(sum, 32 - TURNS[step / 16][step % 4]);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
  }
}

// FIPS 180-4
void sha256(const std::string &padded, uint32_t *state) {
  uint32_t roots[64];
  for (int count = 0, number = 2; count < 64; number++) {
    int divisor = 2;
    while (number % divisor != 0) divisor++;
    if (divisor < number) continue;
    if (count < 8) state[count] = fraction_bits(sqrtl(number));
    roots[count++] = fraction_bits(cbrtl(number));
  }
  for (size_t at = 0; at < padded.size(); at += 64) {
    uint32_t words[64] = {}, v[8];
    for (int index = 0; index < 64; index++) words[index / 4] = words[index / 4] << 8 | uint8_t(padded[at + index]);
    std::copy_n(state, 8, v);
    for (int step = 0; step < 64; step++) {
      if (step >= 16) {
        const uint32_t x = words[step - 15], y = words[step - 2];
        words[step] = words[step - 16] + (right(x, 7) ^ right(x, 18) ^ x >> 3) + words[step - 7] +
                      (right(y, 17) ^ right(y, 19) ^ y >> 10);
      }
      const uint32_t first = v[7] + (right(v[4], 6) ^ right(v[4], 11) ^ right(v[4], 25)) +
                             ((v[4] & v[5]) ^ (~v[4] & v[6])) + roots[step] + words[step];
      const uint32_t second =
          (right(v[0], 2) ^ right(v[0], 13) ^ right(v[0], 22)) + ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
      std::copy_backward(v, v + 7, v + 8);
      v[4] += first;
      v[0] = first + second;
    }
    for (int index = 0; index < 8; index++) state[index] += v[index];
  }
}
}  // namespace

void EVP_DigestFinal_ex(EVP_MD_CTX *context, uint8_t *digest, unsigned *length) {
  const bool is_md5 = context->is_md5;
  std::string padded = std::move(context->bytes);
  const uint64_t bits = uint64_t(padded.size()) * 8;
  padded += '\x80';
  padded.append((120 - padded.size() % 64) % 64, '\0');
  for (int index = 0; index < 8; index++) padded += char(bits >> 8 * (is_md5 ? index : 7 - index));
  uint32_t state[8];
  (is_md5 ? md5 : sha256)(padded, state);
  *length = is_md5 ? 16 : 32;
  for (unsigned index = 0; index < *length; index++)
    digest[index] = state[index / 4] >> 8 * (is_md5 ? index % 4 : 3 - index % 4);
}
