#include <TH/THHelpers.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void THRaiseAssertion(const char* file, int line, const char* condition, const char* format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  THRaiseError(file, line, "Assertion `%s' failed. %s", condition, message);
}

void* THAlloc(ptrdiff_t size) { return THRealloc(NULL, size); }

void* THRealloc(void* memory, ptrdiff_t size) {
  if (size < 0) THError("invalid memory size %td", size);
  if (size == 0) {
    free(memory);
    return NULL;
  }
  void* const moved = realloc(memory, (size_t)size);
  if (!moved) THError("not enough memory for %td bytes", size);
  return moved;
}

void THFree(void* memory) { free(memory); }

static THLongStorage* newList(const int64_t* numbers, ptrdiff_t count) {
  THLongStorage* const list = THLongStorage_newWithSize(count);
  memcpy(list->data, numbers, (size_t)count * sizeof *numbers);
  return list;
}

THLongStorage* THLongStorage_newWithSize1(int64_t x0) { return newList(&x0, 1); }

THLongStorage* THLongStorage_newWithSize2(int64_t x0, int64_t x1) {
  return newList((int64_t[]){x0, x1}, 2);
}

THLongStorage* THLongStorage_newWithSize3(int64_t x0, int64_t x1, int64_t x2) {
  return newList((int64_t[]){x0, x1, x2}, 3);
}

THLongStorage* THLongStorage_newWithSize4(int64_t x0, int64_t x1, int64_t x2, int64_t x3) {
  return newList((int64_t[]){x0, x1, x2, x3}, 4);
}
