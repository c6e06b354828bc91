#include "sim/io/mapped_file.h"
#include "sim/io/memory.h"
#include "sim/io/output.h"
#include "sim/io/presets.h"

#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <sstream>

#include "sim/io/npy.h"
#include "sim/io/safetensors.h"
#include "sim/io/table.h"
#include "tests/support/files.h"
#include "tests/support/mutation.h"

using namespace qboard::io;
using namespace std::string_literals;
using qboard::test::ScratchFolder;
namespace fs = std::filesystem;

namespace {

std::string npy(const std::string& type, const std::string& shape, const std::string& data, bool is_fortran = false) {
    const std::string header = "{'descr': '" + type + "', 'fortran_order': " + (is_fortran ? "True" : "False") +
                               ", 'shape': " + shape + ", }\n";
    return "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string safetensors(const std::string& header, const std::string& data) {
    return static_cast<char>(header.size()) + std::string(7, '\0') + header + data;
}

std::vector<double> npy_values(const std::string& bytes) {
    const ScratchFolder folder;
    const NpyFile file(folder.write("x.npy", bytes));
    std::vector<double> values(file.elements());
    file.read(0, values);
    return values;
}

std::vector<float> tensor_values(const std::string& bytes) {
    const ScratchFolder folder;
    const auto tensor = SafetensorsFile(folder.write("x.safetensors", bytes)).find("w");
    return tensor ? tensor->read() : std::vector<float>();
}

std::string text_of(const fs::path& path) { return std::string(MappedFile(path).text()); }

std::ptrdiff_t files_in(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

constexpr std::string_view plan = "# A qboard quantization plan.";

void write_results(const fs::path& folder, const std::vector<std::string>& names, std::string_view content) {
    OutputFolder out(folder);
    for (const std::string& name : names) out.open(name) << content;
    out.commit();
}

/// While it lives, writes past a small size fail as they do on a full disk.
struct FullDisk {
    FullDisk() {
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit small{100, before.rlim_max};
        setrlimit(RLIMIT_FSIZE, &small);
    }
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &before);
        std::signal(SIGXFSZ, handler);
    }
    rlimit before{};
    void (*handler)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

template <class Write>
std::string error_on_full_disk(Write write) {
    const FullDisk full;
    try {
        write();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

}  // namespace

TEST_CASE(".npy files of every type and order are read") {
    using Values = std::vector<double>;
    CHECK(npy_values(npy("|u1", "(2,)", "\xFF\x01")) == Values{255, 1});
    CHECK(npy_values(npy("|i1", "(2,)", "\xFF\x01")) == Values{-1, 1});
    CHECK(npy_values(npy("|b1", "(2L,)", "\x00\x01"s)) == Values{0, 1});
    CHECK(npy_values(npy(">i2", "(1,)", "\xFF\x01")) == Values{-255});
    CHECK(npy_values(npy("<u4", "()", "\x01\x00\x00\x80"s)) == Values{0x1p31 + 1});
    CHECK(npy_values(npy("<i8", "(1, 1)", "\xFE" + std::string(7, '\xFF'))) == Values{-2});
    CHECK(npy_values(npy("<f2", "(4,)", "\x00\xC1\x01\x00\xFF\x7B\x00\x7C"s)) ==
          Values{-2.5, 0x1p-24, 65504, INFINITY});
    CHECK(npy_values(npy(">f4", "(1,)", "\x3F\xC0\x00\x00"s)) == Values{1.5});
    CHECK(npy_values(npy("<f8", "(0, 3)", "")).empty());
    CHECK(npy_values(npy("|u1", "(2, 3, 2)", "\0\1\2\3\4\5\6\7\10\11\12\13"s, true)) ==
          Values{0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11});
}

TEST_CASE("A written .npy header is the one that numpy writes") {
    std::ostringstream out;
    write_npy_header(out, NpyType::uint8, {2});
    CHECK(out.str() == "\x93NUMPY\x01\x00\x76\x00{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }"s +
                           std::string(60, ' ') + '\n');
    CHECK(npy_values(out.str() + "\1\2") == std::vector<double>{1, 2});
}

TEST_CASE("Bad .npy files are refused with the cause") {
    CHECK_THROWS_WITH(npy_values(""), Mentions("not a .npy file"));
    CHECK_THROWS_WITH(npy_values("PK\3\4"), Mentions(".npz"));
    CHECK_THROWS_WITH(npy_values(npy("<f4", "(2,)", "1234")), Mentions("cut off"));
    CHECK_THROWS_WITH(npy_values(npy("|u1", "(2,)", "1234")), Mentions("too long"));
    CHECK_THROWS_WITH(npy_values(npy("<f4", "(4294967296, 4294967296)", "")), Mentions("cut off"));
    CHECK_THROWS_WITH(npy_values(npy("<c8", "(1,)", "12345678")), Mentions("'<c8'"));
    CHECK_THROWS_WITH(npy_values(npy("|O", "(1,)", "")), Mentions("astype"));
    qboard::test::check_mutations(npy("<i2", "(2, 3)", "123456789012", true), 2000, npy_values);
}

TEST_CASE("safetensors files are read and written") {
    const auto one = [](const std::string& type, const std::string& data) {
        return safetensors(R"({"__metadata__":{"a":"b"},"w":{"dtype":")" + type +
                               R"(","shape":[1],"data_offsets":[1,)" + std::to_string(data.size() + 1) + "]}}",
                           "-" + data);
    };
    CHECK(tensor_values(one("BF16", "\xC0\x3F")) == std::vector{1.5F});
    CHECK(tensor_values(one("F16", "\x00\x3E"s)) == std::vector{1.5F});
    CHECK(tensor_values(one("F64", "\0\0\0\0\0\0\xF8\x3F"s)) == std::vector{1.5F});
    CHECK(tensor_values(one("I8", "\xFD")) == std::vector{-3.0F});
    CHECK_THROWS_WITH(tensor_values(one("F8_E4M3", "a")), Mentions("tensor 'w' has type 'F8_E4M3'"));
    CHECK_THROWS_WITH(tensor_values(one("F32", "ab")), Mentions("does not fill its shape"));
    CHECK_THROWS_WITH(tensor_values("PK\3\4 a checkpoint"), Mentions("not a safetensors file"));

    const std::vector<float> first{1, 2}, second{3, 4, 5};
    std::ostringstream out;
    write_safetensors(out, {{"v", {2}, first}, {"w", {3, 1}, second}});
    CHECK(tensor_values(out.str()) == second);
    CHECK_THROWS_WITH(tensor_values(out.str().substr(0, out.str().size() - 1)), Mentions("cut off"));
    qboard::test::check_mutations(out.str(), 2000, tensor_values);
}

TEST_CASE("Results appear together, and only on commit") {
    const ScratchFolder folder;
    write_results(folder.path(), {"a", "stale"}, "old");
    OutputFolder(folder.path()).open("a") << "abandoned";
    CHECK(files_in(folder.path()) == 3);

    OutputFolder out(folder.path());
    out.open("a") << "123456789";
    CHECK(text_of(folder / "a") == "old");
    out.commit();
    CHECK(text_of(folder / "a") == "123456789");
    CHECK(files_in(folder.path()) == 2);
    // The published check value of CRC-32.
    CHECK(read_manifest(folder.path()) == Manifest{{"a", 0xCBF43926}});
}

TEST_CASE("A file that appears during the work is not replaced") {
    const ScratchFolder folder;
    OutputFolder out(folder.path());
    out.open("a") << "new";
    folder.write("a", "mine");
    CHECK_THROWS_WITH(out.commit(), Mentions("a: this file is in the way"));
    CHECK(text_of(folder / "a") == "mine");
}

TEST_CASE("A manifest names nothing outside its folder") {
    const ScratchFolder folder;
    const fs::path outside = folder.write("outside", "123456789");
    fs::create_directories(folder / "out/figures");
    folder.write("out/.qboard-results",
                 "cbf43926 ../outside\ncbf43926 figures/../../outside\ncbf43926 " + outside.string() + "\n");
    write_results(folder / "out", {"a"}, "new");
    CHECK(fs::exists(outside));
}

TEST_CASE("A failed write leaves the earlier files whole") {
    const ScratchFolder folder;
    write_results(folder.path(), {"a"}, plan);
    const fs::path path = folder / "a";
    const std::string large(200'000, 'x');
    CHECK_THAT(error_on_full_disk([&] { write_file(path, large, FileKind::plan); }),
               Mentions("a: cannot write here (File too large)"));
    CHECK_THAT(error_on_full_disk([&] {
                   OutputFolder out(folder.path());
                   out.open("a") << "new";
                   out.open("b") << large;
                   out.commit();
               }),
               Mentions("b: cannot write here (File too large)"));
    CHECK(text_of(path) == plan);
    CHECK(files_in(folder.path()) == 2);
    CHECK_THROWS_WITH(OutputFolder(path / "inner"), Mentions("cannot write here"));
    CHECK_THROWS_WITH(write_file(folder.path(), "", FileKind::plan), Mentions("Is a directory"));
}

TEST_CASE("Writing through a link keeps the link") {
    const ScratchFolder folder;
    fs::create_symlink(folder.write("a", plan), folder / "link");
    write_file(folder / "link", "new", FileKind::plan);
    CHECK(text_of(folder / "a") == "new");
}

TEST_CASE("Presets are found by name") {
    const fs::path path = find_file_or_preset(PresetKind::network, "resnet18");
    CHECK(fs::equivalent(path, qboard::test::source_path("configs/networks/resnet18.yaml")));
    CHECK(find_file_or_preset(PresetKind::board, path) == path);
    CHECK_THROWS_WITH(find_file_or_preset(PresetKind::network, "resent18"), Mentions("did you mean 'resnet18'?"));
    CHECK_THROWS_WITH(find_file_or_preset(PresetKind::network, "no/net.yaml"),
                      Mentions("no/net.yaml: there is no such"));
    CHECK_THROWS_WITH(MappedFile(path.parent_path()), Mentions("cannot read"));
    for (const Preset& preset : list_presets(PresetKind::network)) CHECK_FALSE(preset.summary.empty());
}

TEST_CASE("CSV cells stay what they are") {
    CHECK(csv_line({"=1+1", "a,\"b\"", -1, "-x", Node(), 0.5, " @a"}) == "'=1+1,\"a,\"\"b\"\"\",-1,'-x,,0.5,' @a\n");
    CHECK(to_json(parse_table("# note\n\n\"a,\"\"b\"\"\" , 2,, x y #c,d\r\n,,\n", "t").at(0)) ==
          "[\"a,\\\"b\\\"\", 2, null, \"x y\"]\n");
}

TEST_CASE("Work beyond the host's memory is refused") {
    CHECK_NOTHROW(require_memory(1e6, "this"));
    CHECK_THROWS_WITH(require_memory(0x1p60, "this"), Mentions("this needs 1073741824.0 GiB"));
}
