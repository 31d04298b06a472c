// Kernels with a state or a size of their own. Each takes a `fault`, which is RIGHT for a right
// one.

#ifndef THAW_COMPAT_TESTS_STATE_KERNELS_H_
#define THAW_COMPAT_TESTS_STATE_KERNELS_H_

enum { RIGHT, FAULTY, OTHERWISE_FAULTY };

// The one that the variable FAULT numbers, so that one build has them all.
int fault(void);

// The positive elements and their places. FAULTY keeps zeros too, and OTHERWISE_FAULTY counts one
// more than there is room for. They all write beyond what they keep.
long compact(const float* x, long n, float* kept, int fault);
int compact_with_places(const float* x, long n, float* kept, int* places, unsigned* count,
                        int fault);
long true_compact(const double* x, long n, double* kept);

// Reverses n elements by way of a buffer. FAULTY reads that buffer before it writes it, and so is
// right only while it is fresh. Making a plan writes all over the arrays, as FFTW's planner does.
typedef struct reversal reversal;
reversal* plan_reversal(long n, float* x, float* y);
void reverse(reversal* plan, const float* x, float* y, int fault);
void drop_reversal(reversal* plan);

// y[i] = x[i] + x[i - 1]. FAULTY forgets its state in an empty piece, and OTHERWISE_FAULTY reads
// the last element from before its piece.
typedef struct {
  float last;
  int started;
} pairing;
void start_pairing(pairing* state);
void pair_up(pairing* state, const float* x, long n, float* y, int fault);

// Every second element of a stream. FAULTY starts each piece with the first.
long halve(int* skip, const float* x, long n, float* y, int fault);

// Multiplies each element by `gain`, which stands for a unit that each call spoils a little and
// should then restore. FAULTY restores it only in long calls.
void apply_gain(const float* x, long n, float* gain, float* y, int fault);

// The sum and, if `wants_squares`, the squares. FAULTY takes `work` to be zero.
float total(const float* x, long n, float* work, int wants_squares, float* squares, int fault);

#endif  // THAW_COMPAT_TESTS_STATE_KERNELS_H_
