// The bounds-checked C functions that CANN's host headers bring with them.
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef int errno_t;

#ifndef EOK
#define EOK 0
#endif
#define ERANGE_AND_RESET 162
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

static inline errno_t memset_s(void* to, size_t room, int value, size_t count) {
  if (room == 0 || room > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (!to) return EINVAL;
  memset(to, value, count < room ? count : room);
  return count > room ? ERANGE_AND_RESET : EOK;
}

static inline errno_t memmove_s(void* to, size_t room, const void* from, size_t count) {
  if (room == 0 || room > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (!to || !from) return EINVAL;
  if (count > room) return memset_s(to, room, 0, count);
  memmove(to, from, count);
  return EOK;
}

static inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t count) {
  return memmove_s(to, room, from, count);
}

static inline errno_t strcpy_s(char* to, size_t room, const char* from) {
  return from ? memmove_s(to, room, from, strlen(from) + 1) : EINVAL;
}

static inline errno_t strcat_s(char* to, size_t room, const char* from) {
  if (!to) return EINVAL;
  const char* end = (const char*)memchr(to, 0, room);
  return end ? strcpy_s(to + (end - to), room - (size_t)(end - to), from) : EINVAL;
}

/// These give -1 if the text does not fit.
static inline int vsnprintf_s(char* to, size_t room, size_t count, const char* format,
                              va_list values) {
  if (!to || !format || room == 0) return -1;
  const size_t limit = count < room ? count + 1 : room;
  const int length = vsnprintf(to, limit, format, values);
  return length >= 0 && (size_t)length < limit ? length : -1;
}

static inline int snprintf_s(char* to, size_t room, size_t count, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf_s(to, room, count, format, values);
  va_end(values);
  return length;
}

static inline int sprintf_s(char* to, size_t room, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf_s(to, room, room, format, values);
  va_end(values);
  return length;
}
