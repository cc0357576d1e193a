#pragma once

// The counts that a group scans. An odd run for each of 256 items keeps those in different banks of local memory.
enum { scan_tile_counts = 7 * 256 };
