#pragma once

// What the host and the kernel of divsteps agree on. A round has a step for each bit of a digit, and the matrix of n
// rounds has n + 1 digits in each entry.

enum { divstep_digit_bits = 29, divstep_digit_mask = (1 << divstep_digit_bits) - 1, most_divstep_digits = 512 };
