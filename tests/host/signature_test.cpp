#include <catch2/catch_test_macros.hpp>
#include <cdp/detail/support/signature.hpp>

using cdp::detail::signature_of;
using types = std::vector<std::string>;

TEST_CASE("a kernel's symbol gives its name and types") {
  CHECK(signature_of("_Z6parentN3cdp7contextEPfPKfPKi").name == "parent");
  CHECK(signature_of("_Z6parentN3cdp7contextEPfPKfPKi").types ==
        types{"cdp::context", "float*", "float const*", "int const*"});
  CHECK(signature_of("_ZN2ns4fillIfLi2EEEv4pairIT_iEPFviiE").name == "ns::fill<float, 2>");
  CHECK(signature_of("_ZN2ns4fillIfLi2EEEv4pairIT_iEPFviiE").types ==
        types{"pair<float, int>", "void (*)(int, int)"});
  CHECK(signature_of("_ZN36_GLOBAL__N__00000000_4_m_cu_1938b93b4anonEi").name == "anon");
  CHECK(signature_of("_Z1kv").types.empty());
}

TEST_CASE("an extern C name is taken as it is, also one that could be a type's") {
  CHECK(signature_of("f").name == "f");
  CHECK(signature_of("f").types.empty());
}

TEST_CASE("a program's kernel has its function's name") {
  const auto read = [](const std::string& function) {
    const std::string symbol = "_ZN3cdp6detail12run_functionIXadL" + function +
                               "EEJmEEEvPNS0_9run_stateENS0_16program_settingsEDpT0_";
    const cdp::detail::signature found = signature_of(symbol.c_str());
    CHECK(found.is_program);
    CHECK(found.types.back() == "unsigned long");
    return found.name;
  };
  CHECK(read("_Z6shrinkNS_4teamEm") == "shrink");
  CHECK(read("_ZN2ns6shrinkENS_4teamEm") == "ns::shrink");
  CHECK(read("_Z6shrinkIfEvNS_4teamEm") == "shrink<float>");
}
