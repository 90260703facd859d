// MD5 and SHA-256 under OpenSSL's names, for updates over the air. A compiler alone does not bring OpenSSL's headers.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>

struct EVP_MD_CTX {
  bool is_md5;
  std::string bytes;
};

inline bool EVP_md5() { return true; }
inline bool EVP_sha256() { return false; }
inline EVP_MD_CTX *EVP_MD_CTX_new() { return new EVP_MD_CTX(); }
inline void EVP_MD_CTX_free(EVP_MD_CTX *context) { delete context; }
inline void EVP_DigestInit_ex(EVP_MD_CTX *context, bool is_md5, void *) { *context = {is_md5, ""}; }
inline void EVP_DigestUpdate(EVP_MD_CTX *context, const void *data, size_t length) {
  context->bytes.append(static_cast<const char *>(data), length);
}
void EVP_DigestFinal_ex(EVP_MD_CTX *context, uint8_t *digest, unsigned *length);
