#include "interceptors/header_setter.hpp"
#include "interceptors/registry.hpp"

namespace weir::interceptors {
namespace {

class Timestamp final : public Interceptor {
 public:
  explicit Timestamp(config::Section& keys)
      : header_(keys,
                {"headerName", "timestamp",
                 "The header that gets the time of arrival, in epoch milliseconds."},
                /*preserve_by_default=*/false) {}

  void intercept(Batch& batch) const override {
    header_.set(batch, std::to_string(batch.arrived().time_since_epoch().count()));
  }

 private:
  HeaderSetter header_;
};

}  // namespace

std::unique_ptr<Interceptor> make_timestamp(config::Section& keys) {
  return std::make_unique<Timestamp>(keys);
}

}  // namespace weir::interceptors
