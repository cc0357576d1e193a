#pragma once

// What both of GCM's programs do with a message of a batch.

#include "cl/aes/layout.cl"
#include "cl/prelude/kernel.cl"

FUNCTION GLOBAL const GcmRecord* gcm_record(GLOBAL const ulong* records, ulong message) {
  return (GLOBAL const GcmRecord*)records + message;
}

FUNCTION uint gcm_judge(GcmPlan plan, GLOBAL const ulong* records, ulong message, GcmRecord record) {
  const GcmRecord before = *gcm_record(records, message > 0 ? message - 1 : 0);
  const GcmRecord after = *gcm_record(records, min(message + 1, plan.count - 1));
  return gcm_is_good(plan, message, before, record, after) ? gcm_done : gcm_bad_message;
}

// J0, for an IV of the usual size.
FUNCTION Quad gcm_first_counter(Quad iv) {
  iv.word[3] = 1 << 24;
  return iv;
}

// By the xor of the right tag and the given one, whose bytes are all tested at once.
FUNCTION uint gcm_judge_tag(GcmPlan plan, Quad difference) {
  const uint last = difference.word[3] & (uint)(((ulong)1 << 8 * (plan.tag_size - 12)) - 1);
  return (difference.word[0] | difference.word[1] | difference.word[2] | last) == 0 ? gcm_done : gcm_wrong_tag;
}

FUNCTION void gcm_report(GcmPlan plan, GLOBAL uint* verdict, ulong message, uint status) {
  if (plan.reports != 0 && status != gcm_done && status != gcm_elsewhere)
    report_bad_item(verdict, plan.first_item + (uint)message);
}
