#ifndef PK_PORTAKERN_H
#define PK_PORTAKERN_H

/* portakern from C99, in the shared library portakern-c. Each function is the C++ one of its name, whose header has the
 * whole contract.
 *
 * Any thread may use any handle. A function that makes one sets it to NULL if it fails. Handles may be released in any
 * order, also while work is queued, and releasing NULL does nothing. */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pk_status {
  PK_OK = 0,
  PK_BAD_ARGUMENT = 1,
  PK_NO_DEVICE = 2,
  PK_OUT_OF_MEMORY = 3,
  PK_LIMIT_EXCEEDED = 4,
  PK_AUTHENTICATION_FAILED = 5,
  PK_STOPPED = 6,
  PK_DEVICE_FAILED = 7
} pk_status;

/* That of the library that was loaded, as "MAJOR.MINOR.PATCH". */
const char* pk_version(void);

/* Why this thread's last failed call failed. It holds until the next one fails. */
const char* pk_last_message(void);

/* Devices */

enum { PK_DEVICE_GPU = 0, PK_DEVICE_CPU = 1, PK_DEVICE_OTHER = 2 };

/* Its texts live as long as the list or the device that gave it. Sizes are in bytes. */
typedef struct pk_device_info {
  const char* spec; /* What pk_device_open takes. Empty for a device that is not listed. */
  const char* backend;
  const char* name;
  const char* driver;
  int type;
  unsigned compute_units;
  size_t memory;
  size_t largest_buffer;
  size_t local_memory;
  unsigned vendor;
} pk_device_info;

typedef struct pk_device_list pk_device_list;

/* Every device, the best first. There may be none. */
pk_status pk_list_devices(size_t* count, pk_device_list** list);
pk_status pk_device_list_get_info(const pk_device_list* list, size_t index, pk_device_info* info);
void pk_device_list_release(pk_device_list* list);

typedef struct pk_device pk_device;

/* `spec` is "gpu", "cpu", "opencl:N", "cuda:N", a digit for a place among all devices, or part of a name. NULL means
 * PORTAKERN_DEVICE or, without that, the best. */
pk_status pk_device_open(const char* spec, pk_device** device);
/* Calls then go on your cl_command_queue or cudaStream_t, in order with your own. */
pk_status pk_device_adopt_opencl(void* queue, pk_device** device);
pk_status pk_device_adopt_cuda(void* stream, pk_device** device);
/* Another queue, which shares buffers with this one. */
pk_status pk_device_new_queue(const pk_device* device, pk_device** other);
pk_status pk_device_get_info(const pk_device* device, pk_device_info* info);
pk_status pk_device_finish(const pk_device* device);
void pk_device_release(pk_device* device);

/* Memory */

typedef struct pk_buffer pk_buffer;

pk_status pk_buffer_allocate(const pk_device* device, size_t size, pk_buffer** buffer);
/* Your cl_mem, which is retained; or your CUDA memory, which outlives the work on it. Nothing is copied. */
pk_status pk_buffer_wrap_opencl(const pk_device* device, void* memory, pk_buffer** buffer);
pk_status pk_buffer_wrap_cuda(const pk_device* device, void* pointer, size_t size, pk_buffer** buffer);
void pk_buffer_release(pk_buffer* buffer);

/* `size` bytes, which start `offset` bytes into `buffer` or, if that is NULL, into `host`. Numbers are aligned.
 * The inputs and outputs of a call are all in buffers or all in host memory; an empty one counts as either. */
typedef struct pk_input {
  const void* host;
  size_t size;
  const pk_buffer* buffer;
  size_t offset;
} pk_input;

typedef struct pk_output {
  void* host;
  size_t size;
  pk_buffer* buffer;
  size_t offset;
} pk_output;

/* Events
 *
 * A call whose last argument `done` is NULL waits for its work. Otherwise a call on buffers is only queued, and
 * pk_event_wait gives the status that it would have given. A call on a column with offsets may wait all the same. */

typedef struct pk_event pk_event;

/* The end of all that has been queued. */
pk_status pk_device_record(const pk_device* device, pk_event** event);
/* Holds the device's later work until then. The host does not wait. */
pk_status pk_device_wait(const pk_device* device, const pk_event* event);
pk_status pk_event_wait(const pk_event* event);
pk_status pk_event_done(const pk_event* event, int* is_done);
/* Its cl_event or cudaEvent_t, which lives as long as the handle. */
pk_status pk_event_native(const pk_event* event, void** native);
void pk_event_release(pk_event* event);

/* Between two buffers, or a buffer and host memory. It waits for the second kind. */
pk_status pk_copy(const pk_device* device, pk_input from, pk_output to, pk_event** done);

/* Hashing */

/* `count` records of `size` bytes, which fill `bytes`. Or, with an `offset_size` of 4 or 8, an Arrow column: `offsets`
 * then has count + 1 signed numbers of that size. `validity` is empty, or has Arrow's bits from bit `validity_offset`
 * on. */
typedef struct pk_messages {
  pk_input bytes;
  size_t count;
  size_t size;
  pk_input offsets;
  size_t offset_size;
  pk_input validity;
  size_t validity_offset;
} pk_messages;

typedef struct pk_hash_function pk_hash_function;

/* Such as "sha256", "sha3-256", "blake3" or "x11". A `key` that is not NULL makes it HMAC, or keyed BLAKE3. */
pk_status pk_hash_function_parse(const char* name, const void* key, size_t key_size, pk_hash_function** function);
pk_status pk_hash_function_digest_size(const pk_hash_function* function, size_t* size);
void pk_hash_function_release(pk_hash_function* function);

/* `digests` has exactly the room for them. One message is one record. */
pk_status pk_hash(const pk_device* device, const pk_hash_function* function, const pk_messages* messages,
                  pk_output digests, pk_event** done);

/* AES */

typedef struct pk_aes pk_aes;

pk_status pk_aes_create(const pk_device* device, const void* key, size_t key_size, int constant_time, pk_aes** aes);
/* Wipes the key. */
void pk_aes_release(pk_aes* aes);

/* `iv` has 16 bytes. `position` is the byte of the keystream that meets the first of `in`. */
pk_status pk_aes_ctr(const pk_aes* aes, const void* iv, pk_input in, pk_output out, uint64_t position, pk_event** done);

/* One message of GCM. The IV and the associated data are in host memory. A wrong tag leaves zeros in `out`. */
pk_status pk_encrypt_gcm(const pk_aes* aes, const void* iv, size_t iv_size, const void* aad, size_t aad_size,
                         pk_input in, pk_output out, pk_output tag, pk_event** done);
pk_status pk_decrypt_gcm(const pk_aes* aes, const void* iv, size_t iv_size, const void* aad, size_t aad_size,
                         pk_input in, pk_input tag, pk_output out, pk_event** done);

/* A sealed value is a 12-byte IV that the library draws, GCM's ciphertext, and a 16-byte tag. */
#define PK_SEALED_VALUE_OVERHEAD 28

enum { PK_GCM_DONE = 0, PK_GCM_WRONG_TAG = 1, PK_GCM_BAD_MESSAGE = 2 };

/* The output's `offsets` are as many and as large as the input's; records with nulls take count + 1 of 8 bytes.
 * `statuses` is empty, or gets a PK_GCM_ byte for each value. All good values are done, and the first other one fails
 * the call. */
pk_status pk_seal_column(const pk_aes* aes, const void* aad, size_t aad_size, const pk_messages* values,
                         pk_output sealed, pk_output offsets, pk_output statuses, pk_event** done);
pk_status pk_open_column(const pk_aes* aes, const void* aad, size_t aad_size, const pk_messages* sealed,
                         pk_output values, pk_output offsets, pk_output statuses, pk_event** done);

/* Modular batches */

/* Numbers side by side, of `width` 32-bit limbs each, the lowest first: one for each item, or one for all. A result
 * has the width of the moduli, and the results' size sets the count of items. */
typedef struct pk_numbers {
  pk_input limbs;
  size_t width;
} pk_numbers;

pk_status pk_powmod(const pk_device* device, pk_numbers bases, pk_numbers exponents, pk_numbers moduli,
                    pk_output results, int constant_time, pk_event** done);
pk_status pk_mulmod(const pk_device* device, pk_numbers a, pk_numbers b, pk_numbers moduli, pk_output results,
                    pk_event** done);
/* `found` is empty, or gets a byte of 1 or 0 for each item. */
pk_status pk_invert(const pk_device* device, pk_numbers numbers, pk_numbers moduli, pk_output results, pk_output found,
                    pk_event** done);
/* A result has the width of the wider operand. */
pk_status pk_gcd(const pk_device* device, pk_numbers a, pk_numbers b, pk_output results, pk_event** done);
/* A result is a byte of 1 or 0. */
pk_status pk_is_probable_prime(const pk_device* device, pk_numbers numbers, pk_output results, pk_event** done);

/* Search */

enum {
  PK_TARGET_AT_MOST = 0, /* The digest, read as a big-endian number, is at most the target. */
  PK_TARGET_EXACT = 1,
  PK_TARGET_BITCOIN = 2 /* As the first, but its 32 bytes are read as a little-endian number, as Dash's are too. */
};

/* A hit is a nonce for which the digest of the prefix, the nonce and the suffix starts with `zero_bits` zeros or, if
 * there is a big-endian `target` of the digest's size, meets that. All is in host memory. */
typedef struct pk_puzzle {
  const pk_hash_function* function;
  pk_input prefix;
  const char* nonce; /* "be:BYTES", "le:BYTES", "decimal" or "hex". */
  pk_input suffix;
  uint32_t zero_bits;
  pk_input target;
  int target_kind;
} pk_puzzle;

/* Called now and then on the calling thread. Anything but 0 ends the search with PK_STOPPED. */
typedef int (*pk_progress)(void* context, double done, double total);

/* Finds the lowest hit among `count` nonces, of which `from` is the first. UINT64_MAX stands for all that follow.
 * `progress` may be NULL. */
pk_status pk_search(const pk_device* device, const pk_puzzle* puzzle, uint64_t from, uint64_t count,
                    pk_progress progress, void* context, int* is_found, uint64_t* nonce);

#ifdef __cplusplus
}
#endif

#endif
