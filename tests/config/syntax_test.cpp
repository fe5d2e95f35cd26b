#include <cstdlib>

#include <rapidcheck.h>

#include "config/substitution.hpp"
#include "tests/support/files.hpp"
#include "tests/support/keys.hpp"

namespace weir::test {
namespace {

using config::Severity;

Lines entries_of(const config::Tree& tree) {
  Lines entries;
  for (const config::Entry& entry : tree.entries()) {
    entries.push_back(fmt::format("{} {}={}", entry.where.line, entry.key, entry.value));
  }
  return entries;
}

std::string value_of(std::string_view text) {
  const Keys keys(text);
  REQUIRE(text_of(keys.problems) == "");
  REQUIRE(keys.tree.entries().size() == 1);
  return keys.tree.entries().front().value;
}

struct Loaded {
  Loaded(std::string_view name, std::string_view text) {
    config::load_file(folder.write(name, text), tree, problems);
  }

  TempFolder folder;
  config::Tree tree;
  config::Problems problems;
};

TEST_CASE("properties follow Java's grammar") {
  CHECK(value_of("a = v # c") == "v # c");
  CHECK(value_of("b:v") == "v");
  CHECK(value_of("c v w") == "v w");
  CHECK(value_of("d = = x") == "= x");
  CHECK(value_of(R"(e = \d+\.log)") == "d+.log");
  CHECK(value_of(R"(f = \\d+)") == R"(\d+)");
  CHECK(value_of("g = x\\\n   y") == "xy");
  CHECK(value_of("g = x\\\r\n\ty") == "xy");
  CHECK(value_of("g = x\\") == "x");
  CHECK(value_of(R"(j = "q")") == R"("q")");
  CHECK(value_of(R"(l = C:\new\x)") == "C:\newx");
  CHECK(value_of("m = a\\\n#b") == "a#b");
  CHECK(value_of("# c \\\n ! d\n\f\tn = \\u9996页\\uD83D\\uDE00 \\t") == "首页😀");
  CHECK(entries_of(Keys("a\\=b\\ c=1\rd\r\n\ne=\\\\\nf=2").tree) ==
        Lines{"1 a=b c=1", "2 d=", "4 e=\\", "5 f=2"});
}

TEST_CASE("any key and value read back, however they are escaped and continued") {
  CHECK(rc::check([] {
    const auto any_text =
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab =:#!\\\t\n\ru")));
    const std::string key = "k" + *any_text + "k";
    const std::string value = "v" + *any_text + "v";
    const auto spell = [](std::string_view text) {
      std::string spelt;
      for (const char letter : text) {
        const bool as_number = letter < ' ' || *rc::gen::arbitrary<bool>();
        spelt += as_number ? fmt::format("\\u{:04x}", letter)
                           : fmt::format("{}{}", letter < 'a' ? "\\" : "", letter);
        spelt += *rc::gen::element<std::string>("", "", "\\\n", "\\\r\n \t");
      }
      return spelt;
    };
    const Keys keys(spell(key) + *rc::gen::element<std::string>("=", " : ", "\t=\f") +
                    spell(value));
    RC_ASSERT(entries_of(keys.tree) == Lines{"1 " + key + "=" + value});
  }));
}

TEST_CASE("every syntax mistake is reported with its line") {
  const Keys keys("x = C:\\users\ny = 1\nz = caf\xE9\nr = \\d\ny = 2\n# caf\xE9");
  CHECK(text_of(keys.problems) ==
        Has{"test.conf:1: '\\users' is not a \\uXXXX escape\n  fix: write \\\\"});
  CHECK(text_of(keys.problems) == Has{"test.conf:3: this line is not UTF-8"});
  CHECK(text_of(keys.problems, Severity::warning) == Has{"test.conf:4: '\\d' is read as 'd'"});
  CHECK(text_of(keys.problems, Severity::warning) == Has{"test.conf:5: 'y' is also set on line 2"});
  CHECK(keys.problems.all().size() == 4);
  CHECK(keys.tree.find("y")->value == "2");
}

TEST_CASE("a file saved on another system, or copied from a page, reads like any other") {
  CHECK(entries_of(Loaded("a.yaml", "a:\u00A0首\rb: 2\r").tree) == Lines{"1 a=首", "2 b=2"});
  CHECK(entries_of(Loaded("a.conf",
                          "\xEF\xBB\xBF"
                          "a = 首\r\nb = 2\r\n")
                       .tree) == Lines{"1 a=首", "2 b=2"});
  CHECK(entries_of(Loaded("a.YML",
                          "\xEF\xBB\xBF"
                          "a: 首\r\nb: 2\r\n")
                       .tree) == Lines{"1 a=首", "2 b=2"});
  CHECK(error_of([] {
          Loaded("a.conf", std::string("\xFF\xFE"
                                       "a\0",
                                       4));
        }) == Has{"save it as UTF-8"});
}

TEST_CASE("YAML gives the same tree") {
  const Loaded file("a.yaml", "a:\n  b.c: 1\n  d: &x {e: [p, q]}\n  f:\n    <<: *x\n    g:\n");
  CHECK(entries_of(file.tree) == Lines{"2 a.b.c=1", "3 a.d.e=p, q", "3 a.f.e=p, q", "6 a.f.g="});
  CHECK(text_of(Loaded("a.yaml", "a: 1\nb: [\n").problems) ==
        Has{"a.yaml:3: this is not valid YAML"});
  CHECK(text_of(Loaded("a.yaml", "a:\n - b: 1\n").problems) ==
        Has{"a.yaml:1: the list 'a' may hold only plain values"});
  CHECK(text_of(Loaded("a.yaml", "a: &x\n  b: *x\n").problems) == Has{"too many keys"});
}

TEST_CASE("values take variables, properties and other keys") {
  setenv("WEIR_TEST_VALUE", "one", 1);
  Keys keys(
      "k.a = ${env:WEIR_TEST_VALUE}/${sys:p}\nk.b = ${env:WEIR_UNSET:-${k.a}}\n"
      "k.c = $${env:X} ${group} ${\nother = ${env:WEIR_UNSET}");
  config::substitute(keys.tree, "k.", {{"p", "two"}}, keys.problems);
  CHECK(text_of(keys.problems) == "");
  CHECK(entries_of(keys.tree) == Lines{"1 k.a=one/two", "2 k.b=one/two",
                                       "3 k.c=${env:X} ${group} ${", "4 other=${env:WEIR_UNSET}"});
}

TEST_CASE("a reference that cannot be resolved is a mistake") {
  Keys keys("a = ${env:WEIR_UNSET}\nb = ${b}\nc = ${date:yyyy}");
  config::substitute(keys.tree, "", {}, keys.problems);
  CHECK(text_of(keys.problems) ==
        Has{"test.conf:1: 'a': ${env:WEIR_UNSET} is not set\n  fix: export WEIR_UNSET="});
  CHECK(text_of(keys.problems) == Has{"test.conf:2: 'b': its ${...} references never end"});
  CHECK(text_of(keys.problems) == Has{"test.conf:3: 'c': Weir cannot look up ${date:yyyy}"});
}

}  // namespace
}  // namespace weir::test
