#include "agent/agent.hpp"

namespace weir::agent {

/// A source, with the interceptors and the route that lie between it and the journal.
class Agent::RunningSource final : private Channel {
 public:
  RunningSource(SourcePlan plan, Journal& journal) : plan_(std::move(plan)), journal_(journal) {
    for (const std::string& channel : plan_.channels) route_.add(channel);
    for (const auto& interceptor : plan_.interceptors) interceptor->start();
    try {
      plan_.source->start(*this, counters_);
    } catch (const Error& error) {
      throw Error(fmt::format("source '{}' {}", plan_.name, error.cause()), error.fix());
    }
    log::info("source {} is listening on {}", plan_.name, plan_.source->describe());
  }

  ~RunningSource() override {
    plan_.source->stop();
    log::info("source {} stopped: {} acknowledged, {} not stored, {} malformed", plan_.name,
              counters_.acknowledged.load(), counters_.not_stored.load(),
              counters_.malformed.load());
  }

 private:
  void put(Batch& batch, OnStored on_stored) override {
    for (const auto& interceptor : plan_.interceptors) interceptor->intercept(batch);
    journal_.append(route_, batch.view(), std::move(on_stored));
  }

  SourcePlan plan_;
  Journal& journal_;
  Route route_;
  SourceCounters counters_;
};

Agent::Agent(Plan plan, const std::string& data_folder,
             const std::vector<std::string>& config_files)
    : folder_(data_folder),
      channels_(storage::local_file_system(), system_clock(), folder_.path(), plan.journal) {
  folder_.claim(config_files, channels_.has_backlog());
  for (const ChannelPlan& channel : plan.channels) {
    for (const NamedSink& sink : channel.sinks)
      log::info("sink {} writes to {}", sink.name, sink.sink->describe());
  }
  channels_.connect(std::move(plan.channels));
  for (Drain& drain : channels_.drains()) {
    drain_threads_.emplace_back([&drain](const std::stop_token& stop) { drain.run(stop, grace); });
  }
  journal_thread_ =
      std::jthread([this](const std::stop_token& stop) { channels_.journal().run(stop); });
  for (SourcePlan& source : plan.sources)
    sources_.emplace_back(std::move(source), channels_.journal());
}

Agent::~Agent() {
  sources_.clear();
  journal_thread_ = {};
  for (std::jthread& thread : drain_threads_)
    thread.request_stop();  // They share one grace period.
}

}  // namespace weir::agent
