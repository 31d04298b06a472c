#include <TH/THTensorApply.h>
#include <TH/THTensorConv.h>

// A window that slides over a whole, from place to place: in each of three dimensions, element q of
// the window at place p is element p * step + q of the whole.
typedef struct Sliding {
  int64_t whole[3];
  int64_t window[3];
  int64_t places[3];
  int64_t step[3];
  int flipped;  // Whether the window is read from its end.
} Sliding;

// Which of the three arrays is the sum of the others' products.
typedef enum Sum { kPlaces, kWhole, kWindow } Sum;

static int64_t volumeOf(const int64_t size[3]) { return size[0] * size[1] * size[2]; }

// `t` and `k` are the sizes of the operands. Returns those of the result.
static const int64_t* initSliding(Sliding* self, Sum sum, const int64_t t[3], const int64_t k[3],
                                  const int64_t step[3]) {
  for (int d = 0; d < 3; ++d) {
    THArgCheck(step[d] >= 1, 6 + d, "a stride must be positive");
    self->step[d] = step[d];
    self->whole[d] = sum == kWhole ? (t[d] - 1) * step[d] + k[d] : t[d];
    self->window[d] = sum == kWindow ? t[d] - (k[d] - 1) * step[d] : k[d];
    self->places[d] = sum == kWhole ? t[d] : sum == kWindow ? k[d] : (t[d] - k[d]) / step[d] + 1;
    THArgCheck(self->window[d] >= 1 && self->window[d] <= self->whole[d], 2,
               "the input is smaller than the kernel");
  }
  self->flipped = 0;
  return sum == kPlaces ? self->places : sum == kWhole ? self->whole : self->window;
}

#define TH_GENERIC_FILE "thaw/th_shim/generic/convolution.inc"
#include <TH/THEachType.h>
