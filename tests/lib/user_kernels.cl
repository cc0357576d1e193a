// A user's kernels, in OpenCL C or CUDA, behind all the headers of <portakern/cl/>. Each work-item changes one record
// of 64 words.

#ifdef __CUDACC__
#define USER_KERNEL(name) extern "C" __global__ void name(pk_uint64 first_group, pk_uint32* all, pk_uint64 offset)
#define RECORD (all + offset + 64 * ((first_group + blockIdx.x) * blockDim.x + threadIdx.x))
#define SHARED __shared__
#define GLOBAL
#define ITEM threadIdx.x
#define ITEMS blockDim.x
#define BARRIER __syncthreads()
#else
#define USER_KERNEL(name)                                                                                   \
  __kernel __attribute__((reqd_work_group_size(32, 1, 1))) void name(ulong first_group, __global uint* all, \
                                                                     ulong offset)
#define RECORD (all + offset + 64 * (first_group * get_local_size(0) + get_global_id(0)))
#define SHARED __local
#define GLOBAL __global
#define ITEM get_local_id(0)
#define ITEMS get_local_size(0)
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#endif

#define COPY(to, from, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)(to)[i] = (from)[i]

// A block becomes its digests under SHA-256 and BLAKE3.
USER_KERNEL(compress) {
  pk_uint32 block[16], state[16];
  COPY(block, RECORD, 16);
  pk_sha256_start(state);
  pk_sha256_compress(state, block);
  COPY(RECORD, state, 8);
  pk_blake3_start(state);
  pk_blake3_compress(state, block, 0, 64, PK_BLAKE3_CHUNK_START | PK_BLAKE3_CHUNK_END | PK_BLAKE3_ROOT, state);
  COPY(RECORD + 8, state, 16);
}

USER_KERNEL(permute) {
  pk_uint64 state[25];
  COPY(state, (GLOBAL pk_uint64*)RECORD, 25);
  pk_keccak_permute(state);
  COPY((GLOBAL pk_uint64*)RECORD, state, 25);
}

// Eight words of key, a block for the plain way, and one for the table.
#define AES_KERNEL(name, rounds, decrypts, plainly, by_table)            \
  USER_KERNEL(name) {                                                    \
    SHARED pk_uint32 table[PK_AES_TABLE_WORDS];                          \
    pk_uint32 key[8], block[4];                                          \
    pk_uint32 keys[PK_AES_MAX_KEY_WORDS], inverse[PK_AES_MAX_KEY_WORDS]; \
    pk_aes_fill_table(table, decrypts, ITEM, ITEMS);                     \
    BARRIER;                                                             \
    COPY(key, RECORD, 8);                                                \
    pk_aes_expand_key(key, rounds, keys);                                \
    if (decrypts) pk_aes_invert_keys(keys, rounds, inverse);             \
    COPY(block, RECORD + 8, 4);                                          \
    plainly(decrypts ? inverse : keys, rounds, block);                   \
    COPY(RECORD + 8, block, 4);                                          \
    COPY(block, RECORD + 12, 4);                                         \
    by_table(table, decrypts ? inverse : keys, rounds, block);           \
    COPY(RECORD + 12, block, 4);                                         \
  }
AES_KERNEL(encrypt_128, 10, false, pk_aes_encrypt, pk_aes_encrypt_by_table)
AES_KERNEL(decrypt_192, 12, true, pk_aes_decrypt, pk_aes_decrypt_by_table)
AES_KERNEL(encrypt_256, 14, false, pk_aes_encrypt, pk_aes_encrypt_by_table)

// Of a, b and n, each in a quarter of the record, a becomes (a + b) (a - b) modulo n.
#define MONTGOMERY_KERNEL(name, width)                           \
  USER_KERNEL(name) {                                            \
    pk_uint32 a[width], b[width], n[width], x[width];            \
    COPY(n, RECORD + 32, width);                                 \
    const pk_uint32 factor = pk_montgomery_prepare(n, width, x); \
    COPY(a, RECORD, width);                                      \
    pk_montgomery_multiply(a, x, n, factor, width, a);           \
    COPY(b, RECORD + 16, width);                                 \
    pk_montgomery_multiply(x, b, n, factor, width, b);           \
    pk_montgomery_add(a, b, n, width, x);                        \
    pk_montgomery_subtract(a, b, n, width, b);                   \
    pk_montgomery_multiply(x, b, n, factor, width, a);           \
    const pk_uint32 one[width] = {1};                            \
    pk_montgomery_multiply(a, one, n, factor, width, a);         \
    COPY(RECORD, a, width);                                      \
  }
MONTGOMERY_KERNEL(squares_1, 1)
MONTGOMERY_KERNEL(squares_8, 8)
MONTGOMERY_KERNEL(squares_12, 12)
