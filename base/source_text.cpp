#include "base/source_text.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>

namespace tilecast {
namespace {

std::optional<std::string> to_utf8(std::string text, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string result(4 * text.size(), '\0');
  char* from = text.data();
  char* to = result.data();
  std::size_t unread = text.size();
  std::size_t room = result.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) return std::nullopt;
  result.resize(result.size() - room);
  return result;
}

std::string shortened(std::string text) {
  constexpr std::size_t kMostBytes = 200;
  if (text.size() <= kMostBytes) return text;
  std::size_t end = kMostBytes;
  while ((text[end] & 0xC0) == 0x80) --end;  // Not within a character.
  return text.substr(0, end) + "...";
}

}  // namespace

std::string printable(std::string text) {
  std::optional<std::string> decoded = to_utf8(text, "UTF-8");
  if (!decoded) decoded = to_utf8(text, "GB18030");
  if (decoded) text = *decoded;
  for (char& c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte == 0x7F) c = ' ';
    if (byte > 0x7F && !decoded) c = '?';
  }
  return text;
}

std::optional<std::string> SourceText::whole_line(const std::string& file, int number) {
  const auto [entry, is_new] = files_.try_emplace(file);
  std::vector<std::string>& lines = entry->second;
  std::error_code ignored;
  if (is_new && std::filesystem::is_regular_file(file, ignored)) {
    std::ifstream stream(file);
    for (std::string text; std::getline(stream, text);) lines.push_back(text);
  }
  if (number < 1 || number > std::ssize(lines)) return std::nullopt;
  std::string text = lines[number - 1];
  const std::size_t tabs = std::min(text.find_first_not_of('\t'), text.size());
  text = printable(text.replace(0, tabs, 4 * tabs, ' '));
  return text.erase(text.find_last_not_of(' ') + 1);
}

std::string SourceText::line(const std::string& file, int number) {
  std::string text = whole_line(file, number).value_or("");
  return shortened(text.erase(0, text.find_first_not_of(' ')));
}

std::optional<std::string> SourceText::indented_line(const std::string& file, int number) {
  const std::optional<std::string> text = whole_line(file, number);
  return text ? std::optional(shortened(*text)) : std::nullopt;
}

}  // namespace tilecast
