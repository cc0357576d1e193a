// AES's arithmetic in GF(2^8), after FIPS 197, on the four bytes of a word at once. A column's row 0 is its low byte.
// No branch and no address here depends on the data.

FUNCTION uint aes_double(uint x) { return (x & 0x7f7f7f7fu) << 1 ^ (x >> 7 & 0x01010101u) * 0x1b; }

FUNCTION uint aes_multiply(uint a, uint b) {
  uint product = 0;
  for (uint bit = 0; bit < 8; ++bit, a = aes_double(a)) product ^= a & (b >> bit & 0x01010101u) * 0xff;
  return product;
}

// x^254, which is x^2 x^4 ... x^128.
FUNCTION uint aes_invert(uint x) {
  uint inverse = 0x01010101u;
  for (uint i = 1; i < 8; ++i) {
    x = aes_multiply(x, x);
    inverse = aes_multiply(inverse, x);
  }
  return inverse;
}

FUNCTION uint aes_rotate_each_byte(uint x, uint bits) {
  const uint wrapped = ((1u << bits) - 1) * 0x01010101u;
  return choose_bits(wrapped, x >> (8 - bits), x << bits);
}

FUNCTION uint aes_substitute(uint x) {
  x = aes_invert(x);
  return x ^ aes_rotate_each_byte(x, 1) ^ aes_rotate_each_byte(x, 2) ^ aes_rotate_each_byte(x, 3) ^
         aes_rotate_each_byte(x, 4) ^ 0x63636363u;
}

FUNCTION uint aes_unsubstitute(uint x) {
  return aes_invert(aes_rotate_each_byte(x, 1) ^ aes_rotate_each_byte(x, 3) ^ aes_rotate_each_byte(x, 6) ^ 0x05050505u);
}

FUNCTION uint aes_mix_column(uint x) {
  const uint next = rotate_right(x, 8);
  return aes_double(x ^ next) ^ next ^ rotate_right(x ^ next, 16);
}

// The inverse polynomial is the forward one times 4y^2 + 5.
FUNCTION uint aes_unmix_column(uint x) { return aes_mix_column(x ^ aes_double(aes_double(x ^ rotate_right(x, 16)))); }
