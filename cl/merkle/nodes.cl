#pragma once

// Moves the nodes of trees and proofs, whatever their hash. Between these kernels, a batch hashes the pairs.

#include "cl/merkle/path.cl"
#include "cl/prelude/kernel.cl"

FUNCTION void copy_node(GLOBAL const uchar* from, uint size, GLOBAL uchar* to) {
  NO_UNROLL
  for (uint at = 0; at < size; at += 16) store_window(to, size, at, load_window(from, size, at));
}

// With an `other_size` of 0, the other node is zeros.
FUNCTION bool are_equal_nodes(GLOBAL const uchar* node, uint size, GLOBAL const uchar* other, uint other_size) {
  uint difference = 0;
  NO_UNROLL
  for (uint at = 0; at < size; at += 16) {
    const Quad x = load_window(node, size, at);
    Quad y = {{0, 0, 0, 0}};
    if (other_size != 0) y = load_window(other, size, at);
    UNROLL
    for (uint i = 0; i < 4; ++i) difference |= x.word[i] ^ y.word[i];
  }
  return difference == 0;
}

FUNCTION void store_pair(MerkleRules rules, GLOBAL const uchar* left, GLOBAL const uchar* right, ulong index,
                         GLOBAL uchar* pairs) {
  GLOBAL uchar* pair = pairs + index * (rules.margin + 2 * rules.node_size);
  const Quad lead = {{0, 0, 0, 1u << 24}};
  if (rules.margin != 0) store_quad(pair, lead);
  copy_node(left, rules.node_size, pair + rules.margin);
  copy_node(right, rules.node_size, pair + rules.margin + rules.node_size);
}

// The pairs of `count` nodes, of which a last odd one pairs with itself.
KERNEL void merkle_pair_nodes(ulong first_group, const MerkleRules rules, ulong count, GLOBAL const uchar* nodes,
                              ulong nodes_offset, GLOBAL uchar* pairs, ulong pairs_offset) {
  const ulong left = 2 * item_index();
  if (left >= count) return;
  nodes += nodes_offset;
  store_pair(rules, nodes + left * rules.node_size, nodes + min(left + 1, count - 1) * rules.node_size, item_index(),
             pairs + pairs_offset);
}

// Adds what `nodes`, one level of the tree, gives to each of `count` proofs. Each has `room` for that many nodes.
KERNEL void merkle_add_siblings(ulong first_group, const MerkleRules rules, ulong last, uint level, uint room,
                                uint count, GLOBAL const uchar* nodes, ulong nodes_offset, GLOBAL const ulong* indices,
                                ulong indices_offset, GLOBAL uchar* siblings, ulong siblings_offset,
                                GLOBAL uint* verdict, ulong verdict_offset) {
  const ulong item = item_index();
  if (item >= count) return;
  const ulong index = indices[indices_offset + item];
  if (index > last) {
    if (level == 0) report_bad_item(verdict + verdict_offset, (uint)item);
    return;
  }
  if (count_siblings(rules.pairs_odd_node, index >> level, last >> level, 1) == 0) return;
  const ulong sibling = min((index >> level) ^ 1, last >> level);
  const ulong place = item * room + count_siblings(rules.pairs_odd_node, index, last, level);
  copy_node(nodes + nodes_offset + sibling * rules.node_size, rules.node_size,
            siblings + siblings_offset + place * rules.node_size);
}

// Step 0 to `room` of `count` proofs, which have reached `nodes`. One that goes on pairs its node with its next
// sibling, and one that ends here compares it with the root. `first` numbers the first of them for the verdict.
KERNEL void merkle_follow_proofs(ulong first_group, const MerkleRules rules, ulong last, uint step, uint room,
                                 uint first, uint count, GLOBAL const ulong* indices, ulong indices_offset,
                                 GLOBAL const uchar* nodes, ulong nodes_offset, GLOBAL const uchar* siblings,
                                 ulong siblings_offset, GLOBAL const uchar* root, ulong root_offset,
                                 GLOBAL uchar* pairs, ulong pairs_offset, GLOBAL uchar* valid, ulong valid_offset,
                                 GLOBAL uint* verdict, ulong verdict_offset) {
  const ulong item = item_index();
  if (item >= count) return;
  const uint size = rules.node_size;
  const ulong index = indices[indices_offset + item];
  const uint length = count_siblings(rules.pairs_odd_node, index, last, most_merkle_levels);
  GLOBAL const uchar* node = nodes + nodes_offset + item * size;
  bool holds = index <= last && length <= room && (step == 0 || valid[valid_offset + item] != 0);
  if (step == length) holds = holds && are_equal_nodes(node, size, root + root_offset, size);
  if (step < room) {
    GLOBAL const uchar* sibling = siblings + siblings_offset + (item * room + step) * size;
    // Once the way has met the tree's right edge, a sibling is on the left, or is the node itself.
    const bool is_on_edge = index >> step == last >> step;
    const bool is_odd = (index >> step) % 2 == 1;
    const bool is_own = is_on_edge && !is_odd && rules.pairs_odd_node != 0;
    if (step >= length || is_own) holds = holds && are_equal_nodes(sibling, size, node, step < length ? size : 0);
    const bool is_right = is_odd || is_on_edge;
    store_pair(rules, is_right ? sibling : node, is_right ? node : sibling, item, pairs + pairs_offset);
  }
  valid[valid_offset + item] = holds ? 1 : 0;
  if (!holds && step == room) report_bad_item(verdict + verdict_offset, first + (uint)item);
}
