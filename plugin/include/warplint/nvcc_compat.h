// Declares for Clang what only nvcc declares. Use it as `clang++ -include warplint/nvcc_compat.h`;
// the warplint command includes it by itself. Under any other compiler it is empty.
#ifndef WARPLINT_NVCC_COMPAT_H
#define WARPLINT_NVCC_COMPAT_H
#if defined(__clang__) && defined(__CUDA__)

#pragma clang system_header

// nvcc includes these in every source.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

// Everything here is a template, so that any overload of CUDA's, Clang's or the user's is
// preferred. The functions carry no line information, which puts their accesses on the caller's
// line.
#define WARPLINT_INLINE __inline__ __attribute__((always_inline, nodebug))

namespace warplint_compat {

template <class T> struct Same {
  using Type = T;
};

template <bool Condition, class T> struct If {};
template <class T> struct If<true, T> : Same<T> {};

/// The registers that hold a value of `Bytes` bytes.
template <int Bytes> struct Registers {
  unsigned word[(Bytes + 3) / 4];
};

template <class To, class From> WARPLINT_INLINE __device__ To copyBits(const From &from) {
  To to = {};
  __builtin_memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

} // namespace warplint_compat

// clang-format off
#define WARPLINT_LOAD(name, ptx)                                                                   \
  template <class T> WARPLINT_INLINE __device__ T name(const T *p) {                               \
    warplint_compat::Registers<16> r = {};                                                         \
    static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, "no load of this size");  \
    if (sizeof(T) == 1)                                                                            \
      asm volatile(ptx ".u8 %0, [%1];" : "=r"(r.word[0]) : "l"(p) : "memory");                     \
    else if (sizeof(T) == 2)                                                                       \
      asm volatile(ptx ".u16 %0, [%1];" : "=r"(r.word[0]) : "l"(p) : "memory");                    \
    else if (sizeof(T) == 4)                                                                       \
      asm volatile(ptx ".u32 %0, [%1];" : "=r"(r.word[0]) : "l"(p) : "memory");                    \
    else if (sizeof(T) == 8)                                                                       \
      asm volatile(ptx ".v2.u32 {%0, %1}, [%2];"                                                   \
                   : "=r"(r.word[0]), "=r"(r.word[1]) : "l"(p) : "memory");                        \
    else                                                                                           \
      asm volatile(ptx ".v4.u32 {%0, %1, %2, %3}, [%4];"                                           \
                   : "=r"(r.word[0]), "=r"(r.word[1]), "=r"(r.word[2]), "=r"(r.word[3])            \
                   : "l"(p) : "memory");                                                           \
    return warplint_compat::copyBits<T>(r);                                                        \
  }

#define WARPLINT_STORE(name, ptx)                                                                  \
  template <class T>                                                                               \
  WARPLINT_INLINE __device__ void name(T *p, typename warplint_compat::Same<T>::Type value) {      \
    auto r = warplint_compat::copyBits<warplint_compat::Registers<16>>(value);                     \
    static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, "no store of this size"); \
    if (sizeof(T) == 1)                                                                            \
      asm volatile(ptx ".u8 [%0], %1;" :: "l"(p), "r"(r.word[0]) : "memory");                      \
    else if (sizeof(T) == 2)                                                                       \
      asm volatile(ptx ".u16 [%0], %1;" :: "l"(p), "r"(r.word[0]) : "memory");                     \
    else if (sizeof(T) == 4)                                                                       \
      asm volatile(ptx ".u32 [%0], %1;" :: "l"(p), "r"(r.word[0]) : "memory");                     \
    else if (sizeof(T) == 8)                                                                       \
      asm volatile(ptx ".v2.u32 [%0], {%1, %2};"                                                   \
                   :: "l"(p), "r"(r.word[0]), "r"(r.word[1]) : "memory");                          \
    else                                                                                           \
      asm volatile(ptx ".v4.u32 [%0], {%1, %2, %3, %4};"                                           \
                   :: "l"(p), "r"(r.word[0]), "r"(r.word[1]), "r"(r.word[2]), "r"(r.word[3])       \
                   : "memory");                                                                    \
  }
// clang-format on

WARPLINT_LOAD(__ldca, "ld.global.ca")
WARPLINT_LOAD(__ldcg, "ld.global.cg")
WARPLINT_LOAD(__ldcs, "ld.global.cs")
WARPLINT_LOAD(__ldcv, "ld.global.cv")
WARPLINT_LOAD(__ldlu, "ld.global.lu")
WARPLINT_STORE(__stwt, "st.global.wt")
WARPLINT_STORE(__stwb, "st.global.wb")
WARPLINT_STORE(__stcg, "st.global.cg")
WARPLINT_STORE(__stcs, "st.global.cs")

#define WARPLINT_HOST_CHOICE(name, comparison)                                                     \
  template <class First, class Second>                                                             \
  __host__ inline typename warplint_compat::If<(__is_arithmetic(First) || __is_enum(First)) &&     \
                                                   (__is_arithmetic(Second) || __is_enum(Second)), \
                                               decltype(+First() + +Second())>::Type               \
  name(First a, Second b) {                                                                        \
    using Common = decltype(+a + +b);                                                              \
    return Common(b) comparison Common(a) ? Common(b) : Common(a);                                 \
  }

#ifndef min
WARPLINT_HOST_CHOICE(min, <)
#endif
#ifndef max
WARPLINT_HOST_CHOICE(max, >)
#endif

#undef WARPLINT_HOST_CHOICE
#undef WARPLINT_STORE
#undef WARPLINT_LOAD
#undef WARPLINT_INLINE

#endif
#endif
