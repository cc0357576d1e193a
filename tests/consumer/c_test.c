/* The C interface, from C99. The answers are FIPS 180-4's, RFC 4231's, GCM's second test case, and hashlib's. */

#define CL_TARGET_OPENCL_VERSION 120
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <CL/cl.h>

#include <portakern/portakern.h>

#define CHECK(holds) check(holds, #holds, __LINE__)
#define OK(call) CHECK((call) == PK_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(pk_last_message(), words) != NULL)
#define IN(array) ((pk_input){.host = (array), .size = sizeof(array)})
#define OUT(array) ((pk_output){.host = (array), .size = sizeof(array)})

static const pk_output nothing;
static const uint8_t zeros[16];

static void check(int holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\nThe last message: %s\n", line, text, pk_last_message());
  exit(1);
}

static int starts_with(const uint8_t* bytes, const char* hex) {
  for (; *hex != 0; hex += 2) {
    const char digits[3] = {hex[0], hex[1], 0};
    if (*bytes++ != strtoul(digits, NULL, 16)) return 0;
  }
  return 1;
}

static pk_input read_only(pk_output output) {
  return (pk_input){output.host, output.size, output.buffer, output.offset};
}

static void test_list(const pk_device_info* opened) {
  pk_device_list* list;
  pk_device_info info;
  size_t count, matches = 0;
  FAILS(pk_list_devices(NULL, &list), PK_BAD_ARGUMENT, "NULL");
  CHECK(list == NULL);
  OK(pk_list_devices(&count, &list));
  for (size_t i = 0; i < count; ++i) {
    OK(pk_device_list_get_info(list, i, &info));
    if (strcmp(info.spec, opened->spec) == 0 && strcmp(info.name, opened->name) == 0) ++matches;
  }
  CHECK(matches == 1);
  FAILS(pk_device_list_get_info(list, count, &info), PK_BAD_ARGUMENT, "no device");
  pk_device_list_release(list);
}

static void test_hashes(const pk_device* device, const pk_hash_function* sha256) {
  const char text[] = "abcabc";
  const int64_t offsets[] = {0, 3, 3, 6};
  const uint8_t validity[] = {0x0a};
  uint8_t digests[3 * 32];
  pk_messages column = {IN(text), 3, 0, IN(offsets), 8, IN(validity), 1};
  OK(pk_hash(device, sha256, &column, OUT(digests), NULL));
  CHECK(starts_with(digests, "ba7816bf") && starts_with(digests + 32, "00000000") &&
        starts_with(digests + 64, "ba7816bf"));
  column.count = 2;
  FAILS(pk_hash(device, sha256, &column, OUT(digests), NULL), PK_BAD_ARGUMENT, "count + 1");
  FAILS(pk_hash(device, NULL, NULL, OUT(digests), NULL), PK_BAD_ARGUMENT, "NULL");

  const char question[] = "what do ya want for nothing?";
  pk_messages record = {.bytes = {.host = question, .size = strlen(question)}, .count = 1};
  FAILS(pk_hash(device, sha256, &record, OUT(digests), NULL), PK_BAD_ARGUMENT, "fill");
  record.size = record.bytes.size;
  pk_hash_function* hmac;
  size_t size;
  OK(pk_hash_function_parse("SHA384", "Jefe", 4, &hmac));
  OK(pk_hash_function_digest_size(hmac, &size));
  OK(pk_hash(device, hmac, &record, (pk_output){.host = digests, .size = size}, NULL));
  CHECK(size == 48 && starts_with(digests, "af45d2e376484031"));
  pk_hash_function_release(hmac);
  FAILS(pk_hash_function_parse("md5", NULL, 0, &hmac), PK_BAD_ARGUMENT, "md5");
  CHECK(hmac == NULL);
}

static void test_queues(const pk_device* device, const pk_hash_function* sha256) {
  const int32_t data[] = {0, 3, 99, 0x636261};
  uint8_t digest[32];
  pk_buffer* buffer;
  pk_device* other;
  pk_event* hashed;
  int is_done = 0;
  OK(pk_buffer_allocate(device, 80, &buffer));
  OK(pk_device_new_queue(device, &other));
  OK(pk_copy(device, IN(data), (pk_output){NULL, 16, buffer, 0}, NULL));
  const pk_messages column = {
      .bytes = {NULL, 3, buffer, 12}, .count = 2, .offsets = {NULL, 12, buffer, 0}, .offset_size = 4};
  OK(pk_hash(device, sha256, &column, (pk_output){NULL, 64, buffer, 16}, &hashed));
  OK(pk_device_wait(other, hashed));
  OK(pk_copy(other, (pk_input){NULL, 32, buffer, 16}, OUT(digest), NULL));
  OK(pk_event_done(hashed, &is_done));
  CHECK(is_done && starts_with(digest, "ba7816bf"));
  FAILS(pk_hash(device, sha256, &column, OUT(digest), NULL), PK_BAD_ARGUMENT, "mixes");
  FAILS(pk_copy(device, (pk_input){NULL, 32, buffer, 49}, OUT(digest), NULL), PK_BAD_ARGUMENT, "");
  pk_buffer_release(buffer);
  pk_device_release(other);
  FAILS(pk_event_wait(hashed), PK_BAD_ARGUMENT, "item 1");
  pk_event_release(hashed);
  FAILS(pk_buffer_allocate(device, SIZE_MAX / 2, &buffer), PK_LIMIT_EXCEEDED, "");
}

static void test_own_queue(const pk_hash_function* sha256) {
  cl_platform_id platform;
  cl_device_id id;
  CHECK(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL) == CL_SUCCESS);
  cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL);
  cl_mem text = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 3, "abc", NULL);
  cl_mem room = clCreateBuffer(context, CL_MEM_READ_WRITE, 32, NULL, NULL);

  pk_device* device;
  pk_buffer *in, *out;
  pk_event* event;
  void* native;
  uint8_t digest[32];
  OK(pk_device_adopt_opencl(queue, &device));
  OK(pk_buffer_wrap_opencl(device, text, &in));
  OK(pk_buffer_wrap_opencl(device, room, &out));
  const pk_messages record = {.bytes = {NULL, 3, in, 0}, .count = 1, .size = 3};
  OK(pk_hash(device, sha256, &record, (pk_output){NULL, 32, out, 0}, NULL));
  OK(pk_device_record(device, &event));
  OK(pk_event_native(event, &native));
  cl_event before = native;
  CHECK(clEnqueueReadBuffer(queue, room, CL_TRUE, 0, 32, digest, 1, &before, NULL) == CL_SUCCESS);
  CHECK(starts_with(digest, "ba7816bf"));
  FAILS(pk_copy(device, (pk_input){NULL, 3, out, 0}, (pk_output){NULL, 3, in, 0}, NULL), PK_BAD_ARGUMENT, "READ_ONLY");
  CHECK(pk_buffer_wrap_cuda(device, digest, 32, (pk_buffer*[]){NULL}) != PK_OK);

  OK(pk_device_finish(device));
  pk_device_release(device);
  pk_event_release(event);
  pk_buffer_release(in);
  pk_buffer_release(out);
  clReleaseMemObject(text);
  clReleaseMemObject(room);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

static void test_aes(const pk_device* device) {
  pk_aes* aes;
  uint8_t text[16], tag[16], sealed[2][8 + PK_SEALED_VALUE_OVERHEAD], statuses[2];
  FAILS(pk_aes_create(device, zeros, 15, 0, &aes), PK_BAD_ARGUMENT, "15 bytes");
  OK(pk_aes_create(device, zeros, 16, 1, &aes));
  OK(pk_aes_ctr(aes, zeros, IN(zeros), OUT(text), 32, NULL));
  CHECK(starts_with(text, "0388dace60b6a392f328c2b971b2fe78"));
  OK(pk_encrypt_gcm(aes, zeros, 12, NULL, 0, IN(zeros), OUT(text), OUT(tag), NULL));
  CHECK(starts_with(text, "0388dace") && starts_with(tag, "ab6e47d42cec13bdf53a67b21257bddf"));
  OK(pk_decrypt_gcm(aes, zeros, 12, NULL, 0, IN(text), IN(tag), OUT(text), NULL));
  CHECK(memcmp(text, zeros, 16) == 0);
  FAILS(pk_decrypt_gcm(aes, zeros, 12, "a", 1, IN(text), IN(tag), OUT(text), NULL), PK_AUTHENTICATION_FAILED, "tag");

  const pk_messages values = {.bytes = IN(tag), .count = 2, .size = 8};
  const pk_messages column = {.bytes = read_only(OUT(sealed)), .count = 2, .size = sizeof sealed[0]};
  OK(pk_seal_column(aes, "a", 1, &values, OUT(sealed), nothing, nothing, NULL));
  OK(pk_open_column(aes, "a", 1, &column, OUT(text), nothing, nothing, NULL));
  CHECK(memcmp(text, tag, 16) == 0);
  sealed[0][12] ^= 1;
  FAILS(pk_open_column(aes, "a", 1, &column, OUT(text), nothing, nothing, NULL), PK_AUTHENTICATION_FAILED, "value 0");
  FAILS(pk_open_column(aes, "a", 1, &column, OUT(text), nothing, OUT(statuses), NULL), PK_AUTHENTICATION_FAILED,
        "statuses");
  CHECK(starts_with(statuses, "0100") && starts_with(text, "0000000000000000f53a67b21257bddf"));
  pk_aes_release(aes);
}

static void test_modular(const pk_device* device) {
  const uint32_t a[] = {7, 10}, b[] = {5}, n[] = {12, 15};
  const pk_numbers x = {IN(a), 1}, y = {IN(b), 1}, moduli = {IN(n), 1};
  uint32_t results[2];
  uint8_t flags[2];
  OK(pk_powmod(device, x, y, moduli, OUT(results), 0, NULL));
  CHECK(results[0] == 16807 % 12 && results[1] == 100000 % 15);
  OK(pk_mulmod(device, x, y, moduli, OUT(results), NULL));
  CHECK(results[0] == 11 && results[1] == 5);
  OK(pk_invert(device, x, moduli, OUT(results), OUT(flags), NULL));
  CHECK(results[0] == 7 && starts_with(flags, "0100"));
  OK(pk_gcd(device, x, moduli, OUT(results), NULL));
  CHECK(results[0] == 1 && results[1] == 5);
  OK(pk_is_probable_prime(device, x, OUT(flags), NULL));
  CHECK(starts_with(flags, "0100"));
  FAILS(pk_gcd(device, (pk_numbers){{a, 4, NULL, 1}, 1}, y, OUT(results), NULL), PK_BAD_ARGUMENT, "aligned");
}

static int stop_at_second_call(void* calls, double done, double total) { return ++*(int*)calls > 1 && done < total; }

static void test_search(const pk_device* device, const pk_hash_function* sha256) {
  pk_puzzle puzzle = {.function = sha256, .prefix = {.host = "hello", .size = 5}, .nonce = "decimal", .zero_bits = 16};
  uint8_t target[32];
  int is_found, calls = 0;
  uint64_t nonce;
  OK(pk_search(device, &puzzle, 0, UINT64_MAX, NULL, NULL, &is_found, &nonce));
  CHECK(is_found && nonce == 60067);
  OK(pk_search(device, &puzzle, 0, nonce, NULL, NULL, &is_found, &nonce));
  CHECK(!is_found);
  puzzle.zero_bits = 200;
  FAILS(pk_search(device, &puzzle, 0, UINT64_MAX, stop_at_second_call, &calls, &is_found, &nonce), PK_STOPPED,
        "stopped");

  for (int i = 0; i < 32; ++i) target[i] = i < 2 ? 0 : 0xff;
  puzzle.zero_bits = 0;
  puzzle.target = IN(target);
  const uint64_t hits[] = {[PK_TARGET_AT_MOST] = 60067, [PK_TARGET_EXACT] = 0, [PK_TARGET_BITCOIN] = 167333};
  for (puzzle.target_kind = 0; puzzle.target_kind < 3; ++puzzle.target_kind) {
    OK(pk_search(device, &puzzle, 0, 200000, NULL, NULL, &is_found, &nonce));
    CHECK(nonce == hits[puzzle.target_kind] && is_found == (nonce != 0));
  }
  FAILS(pk_search(device, &puzzle, 0, 1, NULL, NULL, &is_found, &nonce), PK_BAD_ARGUMENT, "target_kind");
}

int main(void) {
  pk_device* device;
  pk_hash_function* sha256;
  pk_device_info info;
  FAILS(pk_device_open("no such", &device), PK_NO_DEVICE, "no such");
  OK(pk_device_open(NULL, &device));
  OK(pk_device_get_info(device, &info));
  OK(pk_hash_function_parse("sha256", NULL, 0, &sha256));
  test_list(&info);
  test_hashes(device, sha256);
  test_queues(device, sha256);
  test_own_queue(sha256);
  test_aes(device);
  test_modular(device);
  test_search(device, sha256);
  printf("C passes on %s\n", info.name);
  pk_hash_function_release(sha256);
  pk_device_release(device);
  return 0;
}
