// Chains of carries.

// A sum of products of words.
typedef struct {
  uint low;
  uint middle;
  uint high;
} Triple;

FUNCTION void add_product(Triple* sum, uint a, uint b) {
#if INLINE_PTX
  asm("mad.lo.cc.u32 %0, %3, %4, %0; madc.hi.cc.u32 %1, %3, %4, %1; addc.u32 %2, %2, 0;"
      : "+r"(sum->low), "+r"(sum->middle), "+r"(sum->high)
      : "r"(a), "r"(b));
#else
  const ulong low = (ulong)a * b + sum->low;
  const ulong middle = (low >> 32) + sum->middle;
  sum->low = (uint)low;
  sum->middle = (uint)middle;
  sum->high += (uint)(middle >> 32);
#endif
}

// Adds x[i] y to limbs i and i + 1 of `sum`, for each even i below `count`, and the last carry to sum[count]. On NVIDIA
// that is one instruction for each product.
FUNCTION void add_alternate_products(uint* sum, const uint* x, uint y, uint count) {
#if INLINE_PTX
  // Being volatile keeps these in order, with the carry flag between them.
  asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
               : "+r"(sum[0]), "+r"(sum[1])
               : "r"(x[0]), "r"(y));
  UNROLL
  for (uint i = 2; i < count; i += 2) {
    asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                 : "+r"(sum[i]), "+r"(sum[i + 1])
                 : "r"(x[i]), "r"(y));
  }
  asm volatile("addc.u32 %0, %0, 0;" : "+r"(sum[count]));
#else
  ulong high = 0;
  UNROLL
  for (uint i = 0; i < count; i += 2) {
    const ulong low = (ulong)x[i] * y + sum[i] + (high >> 32);
    high = (low >> 32) + sum[i + 1];
    sum[i] = (uint)low;
    sum[i + 1] = (uint)high;
  }
  sum[count] += (uint)(high >> 32);
#endif
}

// Takes b and a borrow, 0 or 1, from a, and returns the next borrow. The difference may replace either.
FUNCTION uint subtract_limbs(const uint* a, const uint* b, uint* difference, uint borrow, uint count) {
#if INLINE_PTX
  asm volatile("sub.cc.u32 %0, 0, %0;" : "+r"(borrow));
  UNROLL
  for (uint i = 0; i < count; ++i) asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(difference[i]) : "r"(a[i]), "r"(b[i]));
  asm volatile("subc.u32 %0, 0, 0;" : "=r"(borrow));
  return borrow & 1;
#else
  UNROLL
  for (uint i = 0; i < count; ++i) {
    const ulong whole = (ulong)a[i] - b[i] - borrow;
    difference[i] = (uint)whole;
    borrow = (uint)(whole >> 63);
  }
  return borrow;
#endif
}
