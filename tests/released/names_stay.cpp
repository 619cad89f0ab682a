#include <google/protobuf/descriptor.pb.h>

#include <sstream>

#include "released_files.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

template <class Scope>
void list_enumerators(const std::string& path, const Scope& scope,
                      std::vector<std::string>& lines) {
  for (const auto& type : scope.enum_type()) {
    for (const auto& value : type.value()) {
      lines.push_back((std::ostringstream{} << path << '.' << type.name() << '.' << value.name()
                                            << " = " << value.number())
                          .str());
    }
  }
}

void list_fields(const std::string& outer, const google::protobuf::DescriptorProto& message,
                 std::vector<std::string>& lines) {
  const std::string path = outer + "." + message.name();
  for (const auto& field : message.field()) {
    std::ostringstream line;
    line << path << '.' << field.name() << " = " << field.number() << ", label " << field.label()
         << ", type " << field.type() << field.type_name() << ", oneof " << field.has_oneof_index();
    lines.push_back(line.str());
  }
  list_enumerators(path, message, lines);
  for (const auto& nested : message.nested_type()) list_fields(path, nested, lines);
}

std::vector<std::string> declarations_in(const std::string& descriptors) {
  google::protobuf::FileDescriptorSet files;
  EXPECT_TRUE(files.ParseFromString(descriptors));
  std::vector<std::string> lines;
  for (const auto& file : files.file()) {
    const std::string path = file.name() + ": " + file.package();
    list_enumerators(path, file, lines);
    for (const auto& message : file.message_type()) list_fields(path, message, lines);
  }
  return lines;
}

void expect_fields_kept(const std::string& descriptors) {
  const ScratchFolder folder;
  const std::string protos = TICKWIRE_SOURCE_DIR "/proto";
  Words protoc{TICKWIRE_PROTOC, "-I", protos, "-o", folder / "now"};
  for (const auto& file : std::filesystem::directory_iterator(protos + "/tickwire/v1")) {
    protoc.push_back(file.path());
  }
  ASSERT_EQ(run(protoc).status, 0);
  const std::vector<std::string> now = declarations_in(folder.read("now"));
  const std::vector<std::string> released = declarations_in(descriptors);
  EXPECT_GT(released.size(), 200);
  for (const std::string& line : released) EXPECT_EQ(std::ranges::count(now, line), 1) << line;
}

void expect_flags_kept(const std::string& flags) {
  const std::vector<std::string> commands = lines_of(flags);
  EXPECT_EQ(commands.size(), 12);
  for (const std::string& line : commands) {
    std::istringstream words{line};
    std::string program;
    std::string command;
    words >> program >> command;
    const std::string help =
        run({program == "tickwire-server" ? TICKWIRE_SERVER : TICKWIRE_CLIENT, command, "--help"})
            .out;
    for (std::string flag; words >> flag;) EXPECT_THAT(help, HasSubstr(flag + " ")) << command;
  }
}

TEST_F(Version1, ItsFieldsKeepTheirNamesNumbersAndTypes) {
  expect_fields_kept(bytes("protocol.desc"));
}

TEST_F(Version1, ItsFlagsAreStillThere) { expect_flags_kept(bytes("flags.txt")); }

TEST_F(Version1Point1, ItsFieldsKeepTheirNamesNumbersAndTypes) {
  expect_fields_kept(bytes("protocol.desc"));
}

TEST_F(Version1Point1, ItsFlagsAreStillThere) { expect_flags_kept(bytes("flags.txt")); }

}  // namespace
}  // namespace tickwire::test
