// glibc 2.35 gave hypot a new version, which differs only in how it reports errors. Without this,
// the command that a newer system has built would not start on one with 2.34.

double old_hypot(double x, double y);
__asm__(".symver old_hypot, hypot@GLIBC_2.2.5");

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name.
double __wrap_hypot(double x, double y) { return old_hypot(x, y); }
