/* Encrypts a block and hashes the ciphertext on the device, with one wait, and prints the start of the digest. */

#include <stdio.h>
#include <stdlib.h>

#include <portakern/portakern.h>

static void check(pk_status status) {
  if (status == PK_OK) return;
  fprintf(stderr, "%s\n", pk_last_message());
  exit(1);
}

int main(void) {
  static const unsigned char zeros[16];
  unsigned char digest[32];
  pk_device* device;
  pk_buffer* buffer;
  pk_aes* aes;
  pk_hash_function* sha256;
  pk_event *encrypted, *hashed;

  check(pk_device_open(NULL, &device));
  check(pk_buffer_allocate(device, 48, &buffer));
  check(pk_aes_create(device, zeros, 16, 0, &aes));
  check(pk_hash_function_parse("sha256", NULL, 0, &sha256));

  const pk_messages block = {.bytes = {.buffer = buffer, .size = 16}, .count = 1, .size = 16};
  const pk_output in_place = {.buffer = buffer, .size = 16};
  check(pk_copy(device, (pk_input){.host = zeros, .size = 16}, in_place, NULL));
  check(pk_aes_ctr(aes, zeros, block.bytes, in_place, 0, &encrypted));
  check(pk_hash(device, sha256, &block, (pk_output){.buffer = buffer, .offset = 16, .size = 32}, &hashed));
  check(pk_event_wait(hashed));
  check(pk_copy(device, (pk_input){.buffer = buffer, .offset = 16, .size = 32}, (pk_output){.host = digest, .size = 32},
                NULL));
  printf("%02x%02x%02x%02x\n", digest[0], digest[1], digest[2], digest[3]);

  pk_event_release(hashed);
  pk_event_release(encrypted);
  pk_hash_function_release(sha256);
  pk_aes_release(aes);
  pk_buffer_release(buffer);
  pk_device_release(device);
  return 0;
}
