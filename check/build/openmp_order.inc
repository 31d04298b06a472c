// Tells ThreadSanitizer of the order that libgomp keeps, which it cannot see for itself. This is
// compiled into each side of that build, without the sanitizer, and stands before libgomp there.
//
// The search lets a side be sanitized only if it takes nothing else from libgomp that keeps order.

#include <dlfcn.h>

extern "C" void __tsan_acquire(void* address);
extern "C" void __tsan_release(void* address);

namespace {

template <typename... Arguments>
void CallLibgomp(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libgomp.so.1", RTLD_NOW);
  reinterpret_cast<void (*)(Arguments...)>(dlsym(library, name))(arguments...);
}

using Body = void (*)(void*);

// Only the addresses of the chars are used.
struct Team {
  Body body;
  void* data;
  char start = 0;
  char end = 0;
  // They take turns. Otherwise a thread that is slow to leave one barrier would seem to come after
  // what the others do on their way to the next.
  char barriers[2] = {};
};

struct Member {
  Team* team;
  int turn;
};

thread_local Member member;
char unnamed_lock;
char atomic_lock;

void Serve(void* argument) {
  const Member outer = member;
  member = {static_cast<Team*>(argument), 0};
  __tsan_acquire(&member.team->start);
  member.team->body(member.team->data);
  __tsan_release(&member.team->end);
  member = outer;
}

template <typename... Rest>
void Fork(const char* name, Body body, void* data, Rest... rest) {
  Team team = {body, data};
  __tsan_release(&team.start);
  CallLibgomp(name, &Serve, &team, rest...);
  __tsan_acquire(&team.end);
}

void Meet(const char* name) {
  if (member.team == nullptr) return CallLibgomp(name);
  char* barrier = &member.team->barriers[member.turn ^= 1];
  __tsan_release(barrier);
  CallLibgomp(name);
  __tsan_acquire(barrier);
}

void Lock(const char* name, void* lock) {
  CallLibgomp(name, lock);
  __tsan_acquire(lock);
}

void Unlock(const char* name, void* lock) {
  __tsan_release(lock);
  CallLibgomp(name, lock);
}

}  // namespace

#define THAW_PARALLEL_LOOP(schedule)                                                      \
  void GOMP_parallel_loop_##schedule(Body body, void* data, unsigned threads, long start, \
                                     long end, long step, long chunk, unsigned flags) {   \
    Fork(__func__, body, data, threads, start, end, step, chunk, flags);                  \
  }

#pragma GCC visibility push(hidden)
extern "C" {
void GOMP_parallel(Body body, void* data, unsigned threads, unsigned flags) {
  Fork(__func__, body, data, threads, flags);
}
void GOMP_parallel_sections(Body body, void* data, unsigned threads, unsigned count,
                            unsigned flags) {
  Fork(__func__, body, data, threads, count, flags);
}
THAW_PARALLEL_LOOP(dynamic)
THAW_PARALLEL_LOOP(guided)
THAW_PARALLEL_LOOP(nonmonotonic_dynamic)
THAW_PARALLEL_LOOP(nonmonotonic_guided)

void GOMP_barrier() { Meet(__func__); }
void GOMP_loop_end() { Meet(__func__); }
void GOMP_sections_end() { Meet(__func__); }

// The first four of these ignore their argument in libgomp.
void GOMP_critical_start() { Lock(__func__, &unnamed_lock); }
void GOMP_critical_end() { Unlock(__func__, &unnamed_lock); }
void GOMP_atomic_start() { Lock(__func__, &atomic_lock); }
void GOMP_atomic_end() { Unlock(__func__, &atomic_lock); }
void GOMP_critical_name_start(void** lock) { Lock(__func__, lock); }
void GOMP_critical_name_end(void** lock) { Unlock(__func__, lock); }
void omp_set_lock(void* lock) { Lock(__func__, lock); }
void omp_unset_lock(void* lock) { Unlock(__func__, lock); }
}
#pragma GCC visibility pop
