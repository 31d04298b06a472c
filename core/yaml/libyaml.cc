#include "thaw/core/yaml/libyaml.h"

#include <yaml.h>

#include <algorithm>
#include <cctype>
#include <new>

#include "thaw/core/error.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"

namespace thaw::yaml {
namespace {

constexpr size_t kAbsent = std::string_view::npos;
constexpr std::string_view kNoTagDirective = "thaw takes no %TAG directive";

std::string_view View(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

bool MeansNull(std::string_view text) {
  return text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
}

// Whether that column of the line has the bracket of `name[`.
bool IsAtSubscript(std::string_view line, size_t column) {
  return column > 0 && column < line.size() && line[column] == '[' &&
         (std::isalnum(static_cast<unsigned char>(line[column - 1])) != 0 ||
          line[column - 1] == '_');
}

// libyaml counts from 0.
Event At(Event::Kind kind, size_t line, size_t column) {
  return {{kind, "", static_cast<int>(line) + 1, static_cast<int>(column) + 1}};
}

class EventSource {
 public:
  EventSource(const std::string& path, std::string_view bytes) : path_(path), bytes_(bytes) {
    std::erase(ascii_, '\0');
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input(&parser_, Feed, this);
  }
  EventSource(const EventSource&) = delete;
  EventSource& operator=(const EventSource&) = delete;
  ~EventSource() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  void Run(const std::function<void(const Event&)>& visit) {
    bool found = false;
    Next();  // The start of the stream.
    while (Next() != YAML_STREAM_END_EVENT) {
      const yaml_mark_t start = event_.start_mark;
      const auto& directives = event_.data.document_start.tag_directives;
      if (directives.start != directives.end) Fail(start.line, 0, {kNoTagDirective});
      for (bool first = true; Next() != YAML_DOCUMENT_END_EVENT; first = false) {
        const Event event = Translate();
        if (first && event.kind == Event::Kind::kNull) continue;
        if (first && found) Fail(start.line, 0, {"expected one YAML document, got a second"});
        found = true;
        visit(event);
      }
    }
  }

 private:
  // libyaml compares each %TAG with all those before it, and gives no event until it has read the
  // last. So the input is cut off once it holds more than its own two.
  static int Feed(void* self, unsigned char* buffer, size_t room, size_t* size) {
    EventSource& parser = *static_cast<EventSource*>(self);
    *size = parser.bytes_.copy(reinterpret_cast<char*>(buffer), room, parser.fed_);
    parser.fed_ += *size;
    return parser.has_tag_directives() ? 0 : 1;
  }

  bool has_tag_directives() const {
    return parser_.tag_directives.top - parser_.tag_directives.start > 2;
  }

  yaml_event_type_t Next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    if (parser_.problem == nullptr) throw std::bad_alloc();
    if (has_tag_directives()) Fail(parser_.mark.line, 0, {kNoTagDirective});
    if (parser_.error == YAML_READER_ERROR) FailEncoding();
    FailSyntax();
  }

  Event Translate() {
    const auto mark = [&](Event::Kind kind, const yaml_char_t* anchor) {
      Event event = At(kind, event_.start_mark.line, event_.start_mark.column);
      event.anchor = View(anchor);
      event.is_alias = event_.type == YAML_ALIAS_EVENT;
      return event;
    };
    switch (event_.type) {
      case YAML_SCALAR_EVENT:
        return TranslateScalar();
      case YAML_ALIAS_EVENT:
        return mark(Event::Kind::kScalar, event_.data.alias.anchor);
      case YAML_SEQUENCE_START_EVENT:
        return mark(Event::Kind::kList, event_.data.sequence_start.anchor);
      case YAML_MAPPING_START_EVENT:
        return mark(Event::Kind::kMap, event_.data.mapping_start.anchor);
      default:
        return mark(Event::Kind::kEnd, nullptr);
    }
  }

  // A scalar is placed where its text starts, after any anchor, quote or `|`.
  Event TranslateScalar() {
    const auto& scalar = event_.data.scalar;
    const bool plain = scalar.style == YAML_PLAIN_SCALAR_STYLE;
    const size_t quote = plain ? 0 : 1;
    const yaml_mark_t& end = event_.end_mark;
    size_t line = event_.start_mark.line;
    size_t column = event_.start_mark.column + quote;
    if (scalar.style == YAML_LITERAL_SCALAR_STYLE || scalar.style == YAML_FOLDED_SCALAR_STYLE) {
      const size_t indent = Line(++line).find_first_not_of(' ');
      column = indent == kAbsent ? 0 : indent;
    } else if (scalar.anchor != nullptr && end.line == line &&
               end.column >= column + scalar.length) {
      column = end.column - scalar.length - quote;
    }
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    Event event =
        At(plain && MeansNull(text) ? Event::Kind::kNull : Event::Kind::kScalar, line, column);
    event.text = text;
    event.anchor = View(scalar.anchor);
    event.tagged = View(scalar.tag).starts_with('!');
    return event;
  }

  // Lines are asked for in order, so finding them all takes one pass.
  std::string_view Line(size_t number) {
    if (number < line_) line_ = 0;
    if (line_ == 0) from_line_ = ascii_;
    for (; line_ < number; ++line_) internal::TakeLine(from_line_);
    std::string_view rest = from_line_;
    return internal::TakeLine(rest);
  }

  [[noreturn]] void Fail(size_t line, size_t column,
                         std::initializer_list<internal::Piece> message) const {
    internal::Fail({path_, ":", line + 1, ":", column + 1, ": ", internal::Concat(message)});
  }

  [[noreturn]] void FailEncoding() const {
    const std::string_view before = bytes_.substr(0, parser_.problem_offset);
    const size_t line = std::ranges::count(before, '\n');
    const bool is_utf8 = parser_.encoding == YAML_UTF8_ENCODING;
    const size_t column = (before.size() - (before.rfind('\n') + 1)) / (is_utf8 ? 1 : 2);
    if (is_utf8) internal::ExpectUtf8(path_, bytes_);
    if (std::string_view(parser_.problem).starts_with("control")) {
      Fail(line, column, {"expected text, got the control character ", parser_.problem_value});
    }
    if (is_utf8) Fail(line, column, {internal::ExplainNotUtf8(path_)});
    Fail(line, column, {"not valid UTF-16: ", parser_.problem});
  }

  [[noreturn]] void FailSyntax() {
    const yaml_mark_t& mark = parser_.problem_mark;
    const std::string_view line = Line(mark.line);
    const bool in_quotes =
        parser_.context != nullptr && std::string_view(parser_.context).ends_with("quoted scalar");
    if (!in_quotes && line.find('\t') < line.find_first_not_of(" \t")) {
      const std::string_view text = internal::Trim(line);
      const std::string mend = R"(, even here; run `sed -i -E '/^\s*(#|$)/s/\t/ /g' )" +
                               internal::ShellWord(path_) + "`";
      Fail(mark.line, line.find('\t'),
           {"this line is indented with a tab; YAML takes only spaces",
            text.empty() || text[0] == '#' ? mend : ""});
    }
    // One that follows a colon makes the key run on, which shows only on the next line.
    for (size_t number = mark.line - std::min<size_t>(mark.line, 1); number <= mark.line;
         ++number) {
      if (const size_t column = Line(number).find("\u00a0"); column != kAbsent) {
        Fail(number, column, {"not valid YAML: there is a no-break space here; write a plain one"});
      }
    }
    if (line.starts_with("```"))
      Fail(mark.line, 0, {"not valid YAML: remove Markdown's ``` lines"});
    std::string_view advice;
    const size_t first = ascii_.find_first_not_of("\xef\xbb\xbf\xfe\xff \t\r\n");  // After a mark.
    if (!in_quotes && IsAtSubscript(line, mark.column)) {
      advice =
          "; inside {} or [] a name with indices must be in quotes, as in {\"out[i]\": \"x[i]\"}";
    } else if (first != kAbsent && (ascii_[first] == '{' || ascii_[first] == '/')) {
      advice = "; if this is JSON, end the file's name in .json";
    } else if (!in_quotes && line.find_first_of("(*!?") != kAbsent) {
      advice = "; if this is code, or starts with * or !, put it in quotes";
    }
    // An open quote or bracket shows only later.
    const bool began_earlier = parser_.context != nullptr && parser_.context_mark.line < mark.line;
    Fail(mark.line, mark.column,
         {"not valid YAML: ", parser_.problem,
          began_earlier ? internal::Concat(
                              {" ", parser_.context, " from line ", parser_.context_mark.line + 1})
                        : "",
          advice});
  }

  const std::string& path_;
  const std::string_view bytes_;
  size_t fed_ = 0;
  // For places and advice only. Without its zero bytes, the ASCII in UTF-16 can be searched too.
  std::string ascii_{bytes_};
  size_t line_ = 0;  // The last that was asked for, counting from 0.
  std::string_view from_line_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace

void ScanYaml(const std::string& path, std::string_view bytes,
              const std::function<void(const Event&)>& visit) {
  EventSource(path, bytes).Run(visit);
}

std::string Quote(std::string_view text) {
  const std::string valid = internal::ToValidUtf8(text);
  // No escape is longer than four times what it stands for.
  std::string quoted(4 * valid.size() + sizeof("\"\"\n...\n"), '\0');
  size_t size = 0;
  yaml_document_t document;
  yaml_emitter_t emitter;
  if (yaml_document_initialize(&document, nullptr, nullptr, nullptr, 1, 1) == 0 ||
      yaml_document_add_scalar(
          &document, nullptr, reinterpret_cast<const yaml_char_t*>(valid.data()),
          static_cast<int>(valid.size()), YAML_DOUBLE_QUOTED_SCALAR_STYLE) == 0 ||
      yaml_emitter_initialize(&emitter) == 0) {
    throw std::bad_alloc();
  }
  yaml_emitter_set_output_string(&emitter, reinterpret_cast<yaml_char_t*>(quoted.data()),
                                 quoted.size(), &size);
  yaml_emitter_set_unicode(&emitter, 1);
  yaml_emitter_set_width(&emitter, -1);
  const bool wrote = yaml_emitter_dump(&emitter, &document) != 0;  // It frees the document.
  yaml_emitter_delete(&emitter);
  if (!wrote) throw std::bad_alloc();
  return std::string(internal::Trim({quoted.data(), size}));
}

}  // namespace thaw::yaml
