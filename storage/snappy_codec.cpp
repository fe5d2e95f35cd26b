// Hadoop's framing of Snappy: blocks, each its plain size followed by one or more chunks, each its
// compressed size followed by raw Snappy. Sizes are 32-bit big-endian.

#include <algorithm>
#include <bit>
#include <utility>

#include <snappy.h>

#include "core/bytes.hpp"
#include "storage/codec.hpp"

namespace weir::storage {
namespace {

/// Small enough that any chunk fits the 256 KiB buffer of Hadoop's reader.
constexpr std::size_t block_size = 64 << 10;

/// Far above any writer's buffer; a larger size means that this is not Hadoop's framing.
constexpr std::size_t largest_chunk = 64 << 20;

void compress(std::string_view data, std::string& out) {
  std::string chunk;
  for (std::size_t at = 0; at < data.size(); at += block_size) {
    const std::string_view block = data.substr(at, block_size);
    snappy::Compress(block.data(), block.size(), &chunk);
    bytes::put(out, std::byteswap(static_cast<std::uint32_t>(block.size())));
    bytes::put(out, std::byteswap(static_cast<std::uint32_t>(chunk.size())));
    out += chunk;
  }
}

class SnappyStream final : public InputStream {
 public:
  explicit SnappyStream(std::unique_ptr<InputStream> input) : input_(std::move(input)) {}

  std::size_t read(std::span<char> buffer) override {
    while (unread_.empty()) {
      if (!read_chunk()) return 0;
    }
    const std::size_t count = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  bool read_chunk() {
    // Empty blocks end the file for Hadoop. Reading on loses nothing of files joined by `cat`.
    while (left_in_block_ == 0) {
      if (!fill(1)) return false;
      left_in_block_ = take_size();
    }
    const std::size_t compressed_size = take_size();
    if (compressed_size > largest_chunk) refuse();
    const std::string_view chunk = take(compressed_size);
    std::size_t size = 0;
    if (!snappy::GetUncompressedLength(chunk.data(), chunk.size(), &size) ||
        size > std::min(left_in_block_, largest_chunk)) {
      refuse();
    }
    if (plain_.size() < size) plain_.resize(size);
    if (!snappy::RawUncompress(chunk.data(), chunk.size(), plain_.data())) refuse();
    left_in_block_ -= size;
    unread_ = std::string_view(plain_).substr(0, size);
    return true;
  }

  [[noreturn]] static void refuse() { throw Error("it is not Snappy as Hadoop frames it"); }

  std::size_t take_size() {
    return std::byteswap(bytes::load<std::uint32_t>(take(sizeof(std::uint32_t)).data()));
  }

  std::string_view take(std::size_t size) {
    if (!fill(size)) throw CutShort();
    begin_ += size;
    return std::string_view(compressed_).substr(begin_ - size, size);
  }

  /// Reads until `size` bytes are waiting. Returns false if the input ends first.
  bool fill(std::size_t size) {
    if (end_ - begin_ >= size) return true;
    std::memmove(compressed_.data(), compressed_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    compressed_.resize(std::max({compressed_.size(), size, 2 * block_size}));
    while (end_ < size) {
      const std::size_t count = input_->read(std::span(compressed_).subspan(end_));
      if (count == 0) return false;
      end_ += count;
    }
    return true;
  }

  std::unique_ptr<InputStream> input_;
  std::string compressed_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t left_in_block_ = 0;
  std::string plain_;
  std::string_view unread_;
};

std::unique_ptr<InputStream> decompress(std::unique_ptr<InputStream> compressed) {
  return std::make_unique<SnappyStream>(std::move(compressed));
}

}  // namespace

const Codec snappy_codec{
    .name = "snappy", .extension = ".snappy", .compress = compress, .decompress = decompress};

}  // namespace weir::storage
