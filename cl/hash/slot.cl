#pragma once

// Between the stages of a chain, each message has a slot that holds its latest digest.
enum { slot_bytes = 64 };
