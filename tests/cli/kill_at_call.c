/* Preloaded, it sends SIGKILL to the process just before its Nth rename or remove, where N is
 * $KILL_AT_CALL. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

static void count_call(void) {
  static int call_count = 0;
  if (++call_count == atoi(getenv("KILL_AT_CALL"))) raise(SIGKILL);
}

int rename(const char* from, const char* to) {
  count_call();
  int (*next)(const char*, const char*) = dlsym(RTLD_NEXT, "rename");
  return next(from, to);
}

int renameat2(int from_directory, const char* from, int to_directory, const char* to,
              unsigned flags) {
  count_call();
  int (*next)(int, const char*, int, const char*, unsigned) = dlsym(RTLD_NEXT, "renameat2");
  return next(from_directory, from, to_directory, to, flags);
}

int remove(const char* path) {
  count_call();
  int (*next)(const char*) = dlsym(RTLD_NEXT, "remove");
  return next(path);
}
