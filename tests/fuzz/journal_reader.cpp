#include "tests/fuzz/target.hpp"
#include "tests/support/pipeline.hpp"

/// The input's first two bytes say where in a journal the rest is written, and whether the file
/// then ends.
void weir::fuzz::run(std::string_view input) {
  if (input.size() < 2) return;
  test::PipelineFixture world;
  world.agent.journal_options.segment_size = 200;
  world.agent.start();
  const test::Lines sent = {"0", "1", "2", "3", "4", "5", "6", "7"};
  for (const std::string& body : sent) world.agent.put({body});

  const auto place = bytes::load<std::uint16_t>(input.data());
  const test::Lines segments = world.segments();
  world.disk.edit(segments[place % segments.size()], [&](std::string& bytes) {
    bytes.replace((place >> 3) % bytes.size(),
                  (place & 4) == 0 ? input.size() - 2 : std::string::npos, input.substr(2));
  });
  world.agent.start();
  world.agent.put({"8"});
  world.agent.wait(std::chrono::minutes(1));

  const test::Lines lines = world.lines();
  const ChannelCounts counts = world.agent.counts();
  expect(std::ranges::includes(sent, std::span(lines).first(lines.size() - 1)),
         "nothing is invented, repeated or reordered");
  expect(lines.size() > 4 && lines.back() == "8", "the other segments are delivered");
  expect(counts.published == lines.size() && counts.pending() == 0, "the counters balance");
}
