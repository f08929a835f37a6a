// Preloaded into the server to make it fail at exact points, so that the server itself needs no code for tests.
//
// A step is the moment before, or after, a sync of the journal or a message to the keeper. At step $KILL_AT_STEP the
// process kills itself, if it can remove the file $ARMED_FILE. While $DISK_FULL_FILE exists, the store cannot write.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static atomic_int steps;

__attribute__((constructor)) static void spare_children(void) { unsetenv("LD_PRELOAD"); }

static void step(void) {
  const int saved = errno;
  if (++steps == atoi(getenv("KILL_AT_STEP")) && unlink(getenv("ARMED_FILE")) == 0) kill(getpid(), SIGKILL);
  errno = saved;
}

int fdatasync(int fd) {
  step();
  const int result = NEXT(fdatasync)(fd);
  step();
  return result;
}

int fsync(int fd) {
  step();
  const int result = NEXT(fsync)(fd);
  step();
  return result;
}

ssize_t sendmsg(int fd, const struct msghdr* message, int flags) {
  step();
  const ssize_t result = NEXT(sendmsg)(fd, message, flags);
  step();
  return result;
}

ssize_t pwrite64(int fd, const void* bytes, size_t size, off64_t offset) {
  if (access(getenv("DISK_FULL_FILE"), F_OK) == 0) {
    errno = ENOSPC;
    return -1;
  }
  return NEXT(pwrite64)(fd, bytes, size, offset);
}
