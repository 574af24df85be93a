// Reads a tile with ordinary loads, where there is no copy engine.
#pragma once

#include <cstdint>

#include <lockstep/group/tile_map.hpp>

namespace lockstep::group::detail {

/// The host may not read a double through an integer.
template <class Word>
LOCKSTEP_DEVICE Word load_word(const void* array, std::int64_t index) {
#ifdef __CUDA_ARCH__
  return static_cast<const Word*>(array)[index];
#else
  Word word;
  __builtin_memcpy(&word, static_cast<const char*>(array) + index * sizeof(Word), sizeof(Word));
  return word;
#endif
}

template <class Word>
LOCKSTEP_DEVICE void store_word(void* array, int index, Word word) {
#ifdef __CUDA_ARCH__
  static_cast<Word*>(array)[index] = word;
#else
  __builtin_memcpy(static_cast<char*>(array) + index * sizeof(Word), &word, sizeof(Word));
#endif
}

template <class Word>
LOCKSTEP_DEVICE void copy_window(void* target, const Source& source, int thread, int threads) {
  const TileMap::Sizes& sizes = source.map->sizes();
  for (int entry = thread; entry < sizes.tile_rows * sizes.tile_columns; entry += threads) {
    const std::int64_t row = std::int64_t{source.row} + entry / sizes.tile_columns;
    const std::int64_t column = std::int64_t{source.column} + entry % sizes.tile_columns;
    const bool inside = row >= 0 && row < sizes.rows && column >= 0 && column < sizes.columns;
    store_word(target, entry,
               inside ? load_word<Word>(source.map->matrix(), row * sizes.pitch + column) : 0);
  }
}

/// Copies the share of one of `threads` threads.
LOCKSTEP_DEVICE void copy_tile(void* target, const Source& source, std::uint32_t bytes, int thread,
                               int threads) {
  struct alignas(16) Piece {
    std::uint64_t halves[2];
  };
  if (source.map == nullptr) {
    for (int piece = thread; piece < static_cast<int>(bytes / sizeof(Piece)); piece += threads) {
      store_word(target, piece, load_word<Piece>(source.bytes, piece));
    }
  } else if (source.map->entry_bytes() == 8) {
    copy_window<std::uint64_t>(target, source, thread, threads);
  } else {
    copy_window<std::uint32_t>(target, source, thread, threads);
  }
}

}  // namespace lockstep::group::detail
