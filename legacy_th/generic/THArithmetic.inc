#ifndef TH_REAL_IS_HALF

#ifdef TH_REAL_IS_INTEGER
#define TH_MODULO(X, Y) ((X) % (Y))
#define TH_POWER(X, Y) integerPower((uint64_t)(X), (uint64_t)(Y))
#else
#define TH_MODULO TH_MATH_NAME(fmod)
#define TH_POWER TH_MATH_NAME(pow)
#endif

typedef struct THTensor_(Operands) {
  THTensor* r;
  THTensor* t;
  scalar_t value;
  THTensor* src;
  scalar_t high;
} THTensor_(Operands);

static void THTensor_(run)(THRangeFunction range, THTensor* r, THTensor* t, scalar_t value,
                           THTensor* src) {
  const ptrdiff_t count = THShape_commonCount(&t->shape, &src->shape);
  THTensor_(resizeAs)(r, t);
  THTensor_(Operands) operands = {r, t, value, src, 0};
  THParallel_for(count, range, &operands);
}

TH_VALUE_LOOP(plusValue, TH_WRAPPING(x) + value)
TH_VALUE_LOOP(timesValue, TH_WRAPPING(x) * value)
TH_VALUE_LOOP(overValue, x / value)
TH_VALUE_LOOP(moduloValue, TH_MODULO(x, value))
TH_VALUE_LOOP(powerValue, TH_POWER(x, value))
TH_VALUE_LOOP(atLeastValue, x < value ? value : x)
TH_VALUE_LOOP(atMostValue, x > value ? value : x)
TH_TENSOR_LOOP(plus, TH_WRAPPING(x) + TH_WRAPPING(value) * y)
TH_TENSOR_LOOP(times, TH_WRAPPING(x) * y)
TH_TENSOR_LOOP(over, x / y)
TH_TENSOR_LOOP(modulo, TH_MODULO(x, y))
TH_TENSOR_LOOP(power, TH_POWER(x, y))
TH_TENSOR_LOOP(greater, x > y ? x : y)
TH_TENSOR_LOOP(lesser, x < y ? x : y)

// The loops may run on several threads, which cannot raise an error, so integers are checked first.
#ifdef TH_REAL_IS_INTEGER

static void THTensor_(checkDivisor)(THTensor* t, scalar_t value) {
  if (value > 0) return;
  TH_TENSOR_APPLY(scalar_t, t, checkDivision(*t_data, value, sizeof value));
}

static void THTensor_(checkDivisors)(THTensor* t, THTensor* src) {
  TH_TENSOR_APPLY2(scalar_t, t, scalar_t, src, checkDivision(*t_data, *src_data, sizeof *t_data));
}

void THTensorOp_(pow)(THTensor* r, THTensor* t, scalar_t value) {
  if (THShape_nElement(&t->shape) > 0) checkExponent(value);
  THTensor_(powerValue)(r, t, value);
}

#else

TH_VALUE_LOOP(cube, x * x * x)
TH_VALUE_LOOP(inverseSquare, 1 / (x * x))

void THTensorOp_(pow)(THTensor* r, THTensor* t, scalar_t value) {
  if (value == 1) {
    THTensor_(resizeAs)(r, t);
    THTensor_(copy)(r, t);
  } else if (value == 2) {
    THTensorOp_(cmul)(r, t, t);
  } else if (value == 3) {
    THTensor_(cube)(r, t, value);
  } else if (value == 0.5) {
    THTensorOp_(sqrt)(r, t);
  } else if (value == -0.5) {
    THTensorOp_(rsqrt)(r, t);
  } else if (value == -1) {
    THTensorOp_(cinv)(r, t);
  } else if (value == -2) {
    THTensor_(inverseSquare)(r, t, value);
  } else {
    THTensor_(powerValue)(r, t, value);
  }
}

#endif

void THTensorOp_(add)(THTensor* r, THTensor* t, scalar_t value) {
  THTensor_(plusValue)(r, t, value);
}

void THTensorOp_(sub)(THTensor* r, THTensor* t, scalar_t value) {
  THTensorOp_(add)(r, t, (scalar_t)-TH_WRAPPING(value));
}

void THTensorOp_(add_scaled)(THTensor* r, THTensor* t, scalar_t value, scalar_t alpha) {
  THTensorOp_(add)(r, t, (scalar_t)(TH_WRAPPING(value) * alpha));
}

void THTensorOp_(sub_scaled)(THTensor* r, THTensor* t, scalar_t value, scalar_t alpha) {
  THTensorOp_(sub)(r, t, (scalar_t)(TH_WRAPPING(value) * alpha));
}

void THTensorOp_(mul)(THTensor* r, THTensor* t, scalar_t value) {
  THTensor_(timesValue)(r, t, value);
}

void THTensorOp_(div)(THTensor* r, THTensor* t, scalar_t value) {
#ifdef TH_REAL_IS_INTEGER
  THTensor_(checkDivisor)(t, value);
#endif
  THTensor_(overValue)(r, t, value);
}

void THTensorOp_(fmod)(THTensor* r, THTensor* t, scalar_t value) {
#ifdef TH_REAL_IS_INTEGER
  THTensor_(checkDivisor)(t, value);
#endif
  THTensor_(moduloValue)(r, t, value);
}

void THTensorOp_(cmaxValue)(THTensor* r, THTensor* t, scalar_t value) {
  THTensor_(atLeastValue)(r, t, value);
}

void THTensorOp_(cminValue)(THTensor* r, THTensor* t, scalar_t value) {
  THTensor_(atMostValue)(r, t, value);
}

void THTensorOp_(cadd)(THTensor* r, THTensor* t, scalar_t value, THTensor* src) {
  THTensor_(plus)(r, t, value, src);
}

void THTensorOp_(csub)(THTensor* r, THTensor* t, scalar_t value, THTensor* src) {
  THTensorOp_(cadd)(r, t, (scalar_t)-TH_WRAPPING(value), src);
}

void THTensorOp_(cmul)(THTensor* r, THTensor* t, THTensor* src) { THTensor_(times)(r, t, 0, src); }

void THTensorOp_(cdiv)(THTensor* r, THTensor* t, THTensor* src) {
#ifdef TH_REAL_IS_INTEGER
  THTensor_(checkDivisors)(t, src);
#endif
  THTensor_(over)(r, t, 0, src);
}

void THTensorOp_(cfmod)(THTensor* r, THTensor* t, THTensor* src) {
#ifdef TH_REAL_IS_INTEGER
  THTensor_(checkDivisors)(t, src);
#endif
  THTensor_(modulo)(r, t, 0, src);
}

void THTensorOp_(cpow)(THTensor* r, THTensor* t, THTensor* src) {
#ifdef TH_REAL_IS_INTEGER
  TH_TENSOR_APPLY(scalar_t, src, checkExponent(*src_data));
#endif
  THTensor_(power)(r, t, 0, src);
}

void THTensorOp_(cmax)(THTensor* r, THTensor* t, THTensor* src) {
  THTensor_(greater)(r, t, 0, src);
}

void THTensorOp_(cmin)(THTensor* r, THTensor* t, THTensor* src) { THTensor_(lesser)(r, t, 0, src); }

static void THTensor_(clampRange)(void* context, int64_t begin, int64_t end) {
  const THTensor_(Operands)* const operands = context;
  THTensor* const r = operands->r;
  THTensor* const t = operands->t;
  const scalar_t low = operands->value;
  const scalar_t high = operands->high;
  TH_TENSOR_APPLY2_RANGE(scalar_t, r, scalar_t, t, begin, end,
                         *r_data = *t_data < low    ? low
                                   : *t_data > high ? high
                                                    : *t_data);
}

void THTensorOp_(clamp)(THTensor* r, THTensor* t, scalar_t low, scalar_t high) {
  THTensor_(resizeAs)(r, t);
  THTensor_(Operands) operands = {r, t, low, t, high};
  THParallel_for(THShape_nElement(&t->shape), THTensor_(clampRange), &operands);
}

#undef TH_MODULO
#undef TH_POWER

#endif
