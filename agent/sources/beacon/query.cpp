#include "agent/sources/beacon/query.hpp"

#include <algorithm>
#include <cstring>

#include "core/text.hpp"

namespace weir::beacon {
namespace {

using storage::hit_row::Column;
using enum Column;

constexpr auto npos = std::string_view::npos;

/// By column. Three differ from their columns' names.
constexpr std::array<std::string_view, std::tuple_size_v<Parameters>> parameter_names = {
    "url", "urlname", "title", "chset", "scr",    "col",     "lg",     "je",
    "ce",  "fv",      "cnv",   "ref",   "uagent", "stat_uv", "stat_ss"};

/// How many look-alike separators inside a value are tried, which keeps the work linear.
constexpr int most_attempts = 16;

/// Cuts the last & and what follows it off `text`, and returns the latter.
std::optional<std::string_view> take_last_piece(std::string_view& text) {
  const auto* separator = static_cast<const char*>(::memrchr(text.data(), '&', text.size()));
  if (separator == nullptr) return std::nullopt;
  const std::string_view piece(separator + 1, text.end());
  text = {text.begin(), separator};
  return piece;
}

/// Consumes `name=` if it names that column's parameter.
bool consume_name(std::string_view& text, std::size_t column) {
  const std::string_view name = parameter_names[column];
  if (text.size() > name.size() && text[name.size()] == '=' && text.starts_with(name)) {
    text.remove_prefix(name.size() + 1);
    return true;
  }
  return column == ec && consume_prefix(text, "ec=");  // As older editions spell it.
}

/// Consumes the name of any parameter, trying `likely` first.
std::optional<std::size_t> consume_any_name(std::string_view& text, std::size_t likely) {
  for (std::size_t i = 0; i < parameter_names.size(); ++i) {
    const std::size_t column = (likely + i) % parameter_names.size();
    if (consume_name(text, column)) return column;
  }
  return std::nullopt;
}

/// Takes `url` and `urlname` off the front of an old page's query. Whatever the address holds,
/// its end is known, because `urlname` repeats all that follows its last slash.
bool take_address(std::string_view& query, Parameters& found) {
  constexpr std::string_view separator = "&urlname=";
  std::string_view text = query;
  if (!consume_name(text, url)) return false;
  std::size_t end = text.find(separator);
  for (int attempt = 0; end != npos && attempt < most_attempts; ++attempt) {
    const std::string_view address = text.substr(0, end);
    const std::size_t slash = address.rfind('/');
    std::string_view rest = text.substr(end + separator.size());
    if (slash != npos && consume_prefix(rest, address.substr(slash + 1)) &&
        rest.starts_with("&title=")) {
      found[url] = address;
      found[urlname] = address.substr(slash + 1);
      query = rest.substr(1);
      return true;
    }
    end = text.find(separator, end + 1);
  }
  return false;
}

/// Takes `chset` up to `cnv`, which are consecutive and never hold an &.
bool take_short_values(std::string_view& text, Parameters& found) {
  for (std::size_t column = chset; column < ref; ++column) {
    if (!consume_name(text, column)) return false;
    std::tie(found[column], text) = split_once(text, '&');
  }
  return true;
}

/// Takes the two ids off the end, whichever comes first, and anything added after them.
bool take_ids(std::string_view& text, Parameters& found) {
  while (!found[stat_uv] || !found[stat_ss]) {
    auto piece = take_last_piece(text);
    if (!piece) return false;
    const auto column = consume_any_name(*piece, stat_uv);
    if (column && *column < stat_uv) return false;
    if (column) found[*column] = piece;
  }
  return true;
}

bool take_user_agent(std::string_view& text, Parameters& found) {
  const auto* const end = text.end();
  while (auto piece = take_last_piece(text)) {
    if (!consume_name(*piece, uagent)) continue;
    found[uagent] = std::string_view(piece->begin(), end);
    return true;
  }
  return false;
}

/// Reads from `title` to the end, if every parameter is there in the old script's order. The
/// free texts are what is left between those that can be recognised.
bool take_in_fixed_order(std::string_view text, Parameters& result) {
  Parameters found = result;
  if (!consume_name(text, title) || !take_ids(text, found) || !take_user_agent(text, found)) {
    return false;
  }
  std::size_t end = text.find("&chset=");
  for (int attempt = 0; end != npos && attempt < most_attempts; ++attempt) {
    std::string_view rest = text.substr(end + 1);
    if (take_short_values(rest, found) && consume_name(rest, ref)) {
      found[title] = text.substr(0, end);
      found[ref] = rest;
      result = found;
      return true;
    }
    end = text.find("&chset=", end + 1);
  }
  return false;
}

/// Whether the address was sent without escaping its punctuation, as only old pages do.
bool is_raw_address(std::optional<std::string_view> address) {
  return address && address->contains("://");
}

/// Whether `piece`, which names no parameter still wanted, is more of the value of `column`.
bool continues(std::size_t column, std::string_view piece, const Parameters& found) {
  if (column == title || column == uagent) {
    return !piece.contains('=') || is_raw_address(found[url]);
  }
  if (column == url || column == urlname || column == ref) {
    return !piece.contains('=') || found[column].value_or("").contains('?');
  }
  return false;
}

void take_in_any_order(std::string_view text, Parameters& found) {
  std::optional<std::size_t> previous;
  while (!text.empty()) {
    const auto [piece, rest] = split_once(text, '&');
    text = rest;
    std::string_view value = piece;
    const auto column = consume_any_name(value, previous ? *previous + 1 : 0);
    if (column && !found[*column]) {
      found[*column] = value;
      previous = column;
    } else if (previous && continues(*previous, piece, found)) {
      found[*previous] = std::string_view(found[*previous].value_or(piece).begin(), piece.end());
    } else {
      previous.reset();
    }
  }
}

/// A browser drops all that follows a raw #, which can leave nothing but an address with a query.
bool is_bare_address(std::string_view query) {
  const std::string_view first = split_once(query, '&').first;
  return first.starts_with("url=") && is_raw_address(first) && first.contains('?') &&
         !query.contains("&urlname=") && !query.contains("&stat_");
}

/// Older editions swap the ids' names. Only a visit id has underscores.
void put_ids_right(Parameters& found) {
  auto& visitor = found[stat_uv];
  auto& visit = found[stat_ss];
  if (visitor && visit && !visit->contains('_') && std::ranges::count(*visitor, '_') == 2) {
    std::swap(visitor, visit);
  }
}

}  // namespace

Parameters split_query(std::string_view query) {
  Parameters found;
  if (query.starts_with("unit_id=")) query = split_once(query, '&').second;
  if (take_address(query, found)) {
    if (!take_in_fixed_order(query, found)) take_in_any_order(query, found);
  } else if (is_bare_address(query)) {
    found[url] = split_once(query, '=').second;
  } else {
    take_in_any_order(query, found);
  }
  put_ids_right(found);
  return found;
}

}  // namespace weir::beacon
