// These replace the C library's functions for the whole program, lambdas included.
#include <arpa/inet.h>
#include <dlfcn.h>
#include <sys/socket.h>
#include <unistd.h>
#include <cerrno>
#include "world.h"

using namespace esphome::wirebench_twin;

// Whatever listens does so on loopback, and on a free port, since many twins share the computer.
extern "C" int bind(int socket, const sockaddr *wanted, socklen_t length) {
  static const auto real = reinterpret_cast<decltype(&bind)>(dlsym(RTLD_NEXT, "bind"));
  if (wanted->sa_family != AF_INET && wanted->sa_family != AF_INET6) return real(socket, wanted, length);
  union {
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6;
  } address{};
  address.any.sa_family = wanted->sa_family;
  if (wanted->sa_family == AF_INET)
    address.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  else
    address.v6.sin6_addr = in6addr_loopback;
  if (real(socket, &address.any, length) != 0 || getsockname(socket, &address.any, &length) != 0) return -1;
  JsonDocument ports;
  ports[std::to_string(ntohs(reinterpret_cast<const sockaddr_in *>(wanted)->sin_port))] = ntohs(address.v4.sin_port);
  tell("ports", ports);
  return 0;
}

extern "C" int accept(int socket, sockaddr *peer, socklen_t *length) {
  static const auto real = reinterpret_cast<decltype(&accept)>(dlsym(RTLD_NEXT, "accept"));
  const int connection = real(socket, peer, length);
  if (connection < 0 || has_network()) return connection;
  close(connection);
  errno = EWOULDBLOCK;
  return -1;
}
