/* Uses all of release 0.2's C interface. It prints the same on every device.
 *
 * Other languages copy the numbers of its constants and the order of its structs' fields, so this fixes those too. */

#define CL_TARGET_OPENCL_VERSION 120
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <CL/cl.h>

#include <portakern/portakern.h>

#define IN(array) ((pk_input){(array), sizeof(array), NULL, 0})
#define OUT(array) ((pk_output){(array), sizeof(array), NULL, 0})

static const pk_input no_input;
static const pk_output no_output;
static uint8_t key[32];

static void check(pk_status status) {
  if (status == PK_OK) return;
  fprintf(stderr, "%s\n", pk_last_message());
  exit(1);
}

static void show(const char* label, const uint8_t* bytes, size_t size) {
  printf("%s: ", label);
  for (size_t i = 0; i < size; ++i) printf("%02x", bytes[i]);
  printf("\n");
}

static void show_status(const char* label, pk_status status) {
  printf("%s: status %d, %s\n", label, (int)status, strlen(pk_last_message()) > 0 ? "explained" : "unexplained");
}

static void use_layouts(void) {
  printf("statuses: %d %d %d %d %d %d %d %d\n", PK_OK, PK_BAD_ARGUMENT, PK_NO_DEVICE, PK_OUT_OF_MEMORY,
         PK_LIMIT_EXCEEDED, PK_AUTHENTICATION_FAILED, PK_STOPPED, PK_DEVICE_FAILED);
  printf("devices: %d %d %d\n", PK_DEVICE_GPU, PK_DEVICE_CPU, PK_DEVICE_OTHER);
  printf("values: %d %d %d %d\n", PK_GCM_DONE, PK_GCM_WRONG_TAG, PK_GCM_BAD_MESSAGE, PK_SEALED_VALUE_OVERHEAD);
  printf("targets: %d %d %d\n", PK_TARGET_AT_MOST, PK_TARGET_EXACT, PK_TARGET_BITCOIN);
  printf("sizes: %zu %zu %zu %zu %zu %zu\n", sizeof(pk_device_info), sizeof(pk_input), sizeof(pk_output),
         sizeof(pk_messages), sizeof(pk_numbers), sizeof(pk_puzzle));

#define FIELD(type, name) printf("%s.%s: %zu\n", #type, #name, offsetof(type, name))
  FIELD(pk_device_info, spec), FIELD(pk_device_info, backend), FIELD(pk_device_info, name);
  FIELD(pk_device_info, driver), FIELD(pk_device_info, type), FIELD(pk_device_info, compute_units);
  FIELD(pk_device_info, memory), FIELD(pk_device_info, largest_buffer), FIELD(pk_device_info, local_memory);
  FIELD(pk_device_info, vendor);
  FIELD(pk_input, host), FIELD(pk_input, size), FIELD(pk_input, buffer), FIELD(pk_input, offset);
  FIELD(pk_output, host), FIELD(pk_output, size), FIELD(pk_output, buffer), FIELD(pk_output, offset);
  FIELD(pk_messages, bytes), FIELD(pk_messages, count), FIELD(pk_messages, size), FIELD(pk_messages, offsets);
  FIELD(pk_messages, offset_size), FIELD(pk_messages, validity), FIELD(pk_messages, validity_offset);
  FIELD(pk_numbers, limbs), FIELD(pk_numbers, width);
  FIELD(pk_puzzle, function), FIELD(pk_puzzle, prefix), FIELD(pk_puzzle, nonce), FIELD(pk_puzzle, suffix);
  FIELD(pk_puzzle, zero_bits), FIELD(pk_puzzle, target), FIELD(pk_puzzle, target_kind);
}

static void use_devices(const pk_device* device) {
  pk_device_info info, listed;
  pk_device_list* list;
  pk_device* none;
  size_t count, matches = 0;
  check(pk_device_get_info(device, &info));
  check(pk_list_devices(&count, &list));
  for (size_t i = 0; i < count; ++i) {
    check(pk_device_list_get_info(list, i, &listed));
    if (strcmp(listed.spec, info.spec) == 0) ++matches;
  }
  pk_device_list_release(list);
  printf("listed: %zu\n", matches);

  char* rest;
  const long major = strtol(pk_version(), &rest, 10);
  printf("0.2 or later: %d\n", *rest == '.' && (major > 0 || strtol(rest + 1, NULL, 10) >= 2));
  show_status("no such device", pk_device_open("abacus", &none));
}

static void use_queues(const pk_device* device) {
  pk_hash_function* sha256;
  pk_device* other;
  pk_buffer* buffer;
  pk_event *hashed, *ended;
  void* native;
  uint8_t digest[32];
  int is_done;
  check(pk_hash_function_parse("sha256", NULL, 0, &sha256));
  check(pk_device_new_queue(device, &other));
  check(pk_buffer_allocate(device, 64, &buffer));
  check(pk_copy(device, IN(key), (pk_output){NULL, 32, buffer, 0}, NULL));
  const pk_messages record = {.bytes = {NULL, 32, buffer, 0}, .count = 1, .size = 32};
  check(pk_hash(device, sha256, &record, (pk_output){NULL, 32, buffer, 32}, &hashed));
  check(pk_device_wait(other, hashed));
  check(pk_copy(other, (pk_input){NULL, 32, buffer, 32}, OUT(digest), NULL));
  show("queued", digest, sizeof digest);
  check(pk_device_record(device, &ended));
  check(pk_event_wait(ended));
  check(pk_event_done(hashed, &is_done));
  check(pk_event_native(ended, &native));
  check(pk_device_finish(device));
  printf("events: %d %d\n", is_done, native != NULL);
  pk_event_release(hashed);
  pk_event_release(ended);
  pk_buffer_release(buffer);
  pk_device_release(other);
  pk_hash_function_release(sha256);
}

static cl_device_id first_opencl_device(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  cl_device_id id = NULL;
  clGetPlatformIDs(16, platforms, &count);
  for (cl_uint i = 0; i < count && id == NULL; ++i) clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &id, NULL);
  return id;
}

static void use_own_queue(void) {
  cl_device_id id = first_opencl_device();
  cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL);
  cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, 8, key, NULL);
  pk_device* device;
  pk_buffer *buffer, *none;
  uint8_t part[4];
  check(pk_device_adopt_opencl(queue, &device));
  check(pk_buffer_wrap_opencl(device, memory, &buffer));
  check(pk_copy(device, (pk_input){NULL, 4, buffer, 2}, OUT(part), NULL));
  show("own queue", part, sizeof part);
  printf("no CUDA memory: %d\n", pk_buffer_wrap_cuda(device, part, sizeof part, &none) != PK_OK);
  show_status("no place for a handle", pk_device_adopt_cuda(NULL, NULL));
  pk_buffer_release(buffer);
  pk_device_release(device);
  clReleaseMemObject(memory);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

static void use_hashes(const pk_device* device) {
  const int64_t offsets[] = {0, 3, 3, 8};
  const uint8_t validity[] = {0x0a};
  const pk_messages column = {{"redgreen", 8, NULL, 0}, 3, 0, IN(offsets), 8, IN(validity), 1};
  pk_hash_function* hmac;
  uint8_t digests[3][32];
  size_t size;
  check(pk_hash_function_parse("sha256", key, sizeof key, &hmac));
  check(pk_hash_function_digest_size(hmac, &size));
  check(pk_hash(device, hmac, &column, OUT(digests), NULL));
  for (int i = 0; i < 3; ++i) show("hmac", digests[i], size);
  pk_hash_function_release(hmac);
}

static void use_aes(const pk_aes* aes) {
  uint8_t text[32], tag[16];
  check(pk_aes_ctr(aes, key, IN(key), OUT(text), 5, NULL));
  show("ctr", text, sizeof text);
  check(pk_encrypt_gcm(aes, key, 12, "v2", 2, IN(key), OUT(text), OUT(tag), NULL));
  show("gcm", text, sizeof text);
  show("tag", tag, sizeof tag);
  check(pk_decrypt_gcm(aes, key, 12, "v2", 2, IN(text), IN(tag), OUT(text), NULL));
  show("decrypted", text, sizeof text);
  show_status("a wrong tag", pk_decrypt_gcm(aes, key, 12, NULL, 0, IN(text), IN(tag), OUT(text), NULL));
}

/* The stored column has "red", a null and "green". */
static void use_columns(const pk_aes* aes) {
  const uint8_t validity[] = {0x05};
  int32_t sealed_offsets[] = {0, 31, 31, 64}, offsets[4];
  uint8_t sealed[64], plain[8], statuses[3];
  FILE* file = fopen("column.sealed", "rb");
  if (file == NULL || fread(sealed, 1, sizeof sealed, file) != sizeof sealed) exit(1);
  fclose(file);

  const pk_messages column = {IN(sealed), 3, 0, IN(sealed_offsets), 4, IN(validity), 0};
  check(pk_open_column(aes, "colour", 6, &column, OUT(plain), OUT(offsets), no_output, NULL));
  printf("stored column: %.8s %d,%d,%d,%d\n", (const char*)plain, offsets[0], offsets[1], offsets[2], offsets[3]);

  const pk_messages values = {IN(plain), 3, 0, IN(offsets), 4, IN(validity), 0};
  memset(statuses, 7, sizeof statuses);
  check(pk_seal_column(aes, NULL, 0, &values, OUT(sealed), OUT(sealed_offsets), OUT(statuses), NULL));
  show("sealed", statuses, sizeof statuses);
  sealed[12] ^= 1;
  show_status("changed column", pk_open_column(aes, NULL, 0, &column, OUT(plain), OUT(offsets), OUT(statuses), NULL));
  show("statuses", statuses, sizeof statuses);
  show("values", plain, sizeof plain);
}

static void show_numbers(const char* label, const uint32_t* numbers) {
  printf("%s: %u,%u,%u\n", label, (unsigned)numbers[0], (unsigned)numbers[1], (unsigned)numbers[2]);
}

static void use_modular(const pk_device* device) {
  const uint32_t a_limbs[] = {7, 10, 97}, b_limbs[] = {5}, n_limbs[] = {12, 15, 1000003};
  const pk_numbers a = {IN(a_limbs), 1}, b = {IN(b_limbs), 1}, moduli = {IN(n_limbs), 1};
  uint32_t results[3];
  uint8_t flags[3];
  check(pk_powmod(device, a, b, moduli, OUT(results), 1, NULL));
  show_numbers("powmod", results);
  check(pk_mulmod(device, a, b, moduli, OUT(results), NULL));
  show_numbers("mulmod", results);
  check(pk_invert(device, a, moduli, OUT(results), OUT(flags), NULL));
  show_numbers("invert", results);
  show("found", flags, sizeof flags);
  check(pk_gcd(device, a, moduli, OUT(results), NULL));
  show_numbers("gcd", results);
  check(pk_is_probable_prime(device, a, OUT(flags), NULL));
  show("prime", flags, sizeof flags);
}

static int stop_at_once(void* context, double done, double total) { return context != NULL && done < total; }

static void show_hit(const pk_device* device, const pk_puzzle* puzzle) {
  int is_found;
  uint64_t nonce;
  check(pk_search(device, puzzle, 100, 10000, NULL, NULL, &is_found, &nonce));
  printf("search: %d %u\n", is_found, (unsigned)nonce);
}

static void use_search(const pk_device* device) {
  pk_hash_function* sha256;
  check(pk_hash_function_parse("sha256", NULL, 0, &sha256));
  pk_puzzle puzzle = {sha256, {"pin ", 4, NULL, 0}, "decimal", {"!", 1, NULL, 0}, 8, no_input, 0};
  show_hit(device, &puzzle);

  const pk_progress progress = stop_at_once;
  int is_found;
  uint64_t nonce;
  puzzle.zero_bits = 200;
  show_status("stopped", pk_search(device, &puzzle, 0, UINT64_MAX, progress, &puzzle, &is_found, &nonce));

  const pk_messages record = {.bytes = {"pin 797!", 8, NULL, 0}, .count = 1, .size = 8};
  uint8_t target[32];
  check(pk_hash(device, sha256, &record, OUT(target), NULL));
  puzzle.zero_bits = 0;
  puzzle.target = IN(target);
  for (puzzle.target_kind = 0; puzzle.target_kind < 3; ++puzzle.target_kind) show_hit(device, &puzzle);
  pk_hash_function_release(sha256);
}

int main(void) {
  pk_device* device;
  pk_aes* aes;
  for (size_t i = 0; i < sizeof key; ++i) key[i] = (uint8_t)i;
  check(pk_device_open(NULL, &device));
  check(pk_aes_create(device, key, sizeof key, 1, &aes));
  use_layouts();
  use_devices(device);
  use_queues(device);
  use_own_queue();
  use_hashes(device);
  use_aes(aes);
  use_columns(aes);
  use_modular(device);
  use_search(device);
  pk_aes_release(aes);
  pk_device_release(device);
  return 0;
}
