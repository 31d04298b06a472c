#include "thaw/cli/verbs.h"

#include <algorithm>
#include <memory>
#include <set>

#include "thaw/check/build/build.h"
#include "thaw/check/report/json_field.h"
#include "thaw/check/run/subject.h"
#include "thaw/cli/report_file.h"
#include "thaw/core/text.h"
#include "thaw/dispatch/process_routes.h"
#include "thaw/spec/tokens.h"

namespace thaw::cli {
namespace {

struct ExplainOptions {
  std::vector<std::string> files;
  std::string op;
  std::optional<Backend> backend;
  std::optional<Dtype> dtype;
  std::optional<uint64_t> numel;
  std::string routes;
  std::string routes_file;
  std::string json_path;
};

using internal::Concat;
using internal::Route;
using internal::Selector;

struct Answer {
  Explanation explanation;
  std::string kernel;  // The binding, as the declaration has it.
  std::string_view fingerprint;
};

const spec::Op& DeclarationOf(const internal::OpTable& op, const check::Subject& subject) {
  const std::vector<const spec::Op*> all = subject.declarations().ops();
  return **std::ranges::find(all, op.full_name, &spec::Op::full_name);
}

// The ops with kernels that the selector names, or that the overloads which it names forward to.
std::vector<const internal::OpTable*> FindOps(Selector selector, const check::Subject& subject) {
  const internal::Library& library = *subject.bundle().library;
  THAW_CHECK(selector.library.empty() || selector.library == library.name, "unknown namespace \"",
             selector.library, "\"",
             internal::Suggest(selector.library, {std::string(library.name)}));
  std::vector<std::string> names;
  for (const internal::OpTable* op : library.ops) names.emplace_back(op->full_name);
  for (std::set<std::string> seen; seen.insert(selector.op).second;) {
    std::vector<const internal::OpTable*> ops;
    const spec::Text* forward = nullptr;
    for (const internal::OpTable* op : library.ops) {
      if (!selector.Names(*op)) continue;
      const spec::Op* declared = op->rows.empty() ? &DeclarationOf(*op, subject) : nullptr;
      if (declared != nullptr && declared->forward) {
        forward = &*declared->forward;
      } else {
        ops.push_back(op);
      }
    }
    if (!ops.empty()) return ops;
    THAW_CHECK(forward != nullptr, "unknown op \"", selector.op, "\"",
               internal::Suggest(selector.op, names));
    Print(Concat({library.name, "/", selector.op, " forwards to ", forward->text, "\n"}));
    selector.op = spec::LeadingIdentifier(forward->text);
  }
  internal::Fail({selector.op, " forwards to itself"});
}

Answer Ask(const internal::OpTable& op, const internal::TableRow& built, const spec::Op& declared,
           int64_t numel) {
  Answer answer = {.explanation = internal::ProcessRoutes::Get().Explain(op, built, numel),
                   .kernel = {},
                   .fingerprint = op.fingerprint};
  for (const spec::Row& row : declared.rows) {
    if (row.backend != built.backend || row.dtype != built.dtype) continue;
    const Explanation& chosen = answer.explanation;
    for (const spec::Implementation* side : row.kernels()) {
      if (side->name == (chosen.candidate.empty() ? Concat({chosen.side}) : chosen.candidate)) {
        answer.kernel = side->binding.text().text;
      }
    }
  }
  return answer;
}

// Empty for a plain route.
std::string Meaning(const std::string& text) {
  const Route route = Route::Parse(text);
  const std::string amount(
      internal::Split(std::string_view(text).substr(text.find('@') + 1), ':')[0]);
  const std::string_view tried = route.Challenger().SideFor(0);
  if (route.is_plain()) return "";
  if (route.kind == Route::Kind::kTiered) {
    std::vector<std::string> tiers;
    if (route.SideFor(0) == "legacy") tiers.emplace_back("legacy");
    for (const auto& [side, from] : route.tiers()) {
      tiers.push_back(from == 0 ? side : Concat({side, " from ", from, " elements up"}));
    }
    return internal::Join(tiers, ", then ");
  }
  if (route.kind == Route::Kind::kThreshold) {
    return "native from " + amount + " elements up, and legacy below";
  }
  if (route.kind == Route::Kind::kCanary) {
    return Concat({tried, " for ", amount, " of calls, and legacy for the rest"});
  }
  return Concat({"legacy, with ", tried, " compared on copies for ", amount, " of calls"});
}

std::string ToText(const Answer& answer) {
  const std::string meaning = Meaning(answer.explanation.route);
  return Concat({answer.explanation, meaning.empty() ? "" : "\n  route   ", meaning, "\n  kernel  ",
                 answer.kernel, "\n"});
}

void WriteAnswer(check::JsonField json, const Answer& answer) {
  const Explanation& explanation = answer.explanation;
  const size_t slash = explanation.op.find('/');
  json.WriteOnly("namespace", explanation.op.substr(0, slash));
  json.WriteOnly("op", explanation.op.substr(slash + 1));
  json.WriteOnly("backend", explanation.backend);
  json.WriteOnly("dtype", explanation.dtype);
  json.WriteOnly("side", explanation.side);
  if (!explanation.candidate.empty()) json.WriteOnly("candidate", explanation.candidate);
  json.WriteOnly("kernel", answer.kernel);
  json.WriteOnly("route", explanation.route);
  json.WriteOnly("rule", explanation.rule);
  json.WriteOnly("origin", explanation.origin);
  json.WriteOnly("reason", explanation.reason);
  json.WriteOnly("isa", explanation.isa);
  json.WriteOnly("isa_origin", explanation.isa_origin);
  json.WriteOnly("declaration", answer.fingerprint);
}

template <typename T>
void Narrow(std::optional<T>& part, const std::optional<T>& flag) {
  if (!flag) return;
  THAW_CHECK(part.value_or(*flag) == *flag, "OP says ", part.value_or(*flag), ", but a flag says ",
             *flag);
  part = flag;
}

int RunExplain(const check::Subject& subject, const ExplainOptions& options) {
  Selector selector = Selector::Parse(options.op);
  Narrow(selector.backend, options.backend);
  Narrow(selector.dtype, options.dtype);
  const std::vector<const internal::OpTable*> ops = FindOps(selector, subject);
  if (!options.routes_file.empty()) load_routes(options.routes_file);
  internal::ProcessRoutes::Get().SetRules(internal::RuleSet::Parse("--routes", options.routes));

  const auto numel =
      static_cast<int64_t>(std::min<uint64_t>(options.numel.value_or(INT64_MAX), INT64_MAX));
  std::string text;
  std::vector<Answer> answers;
  for (const internal::OpTable* op : ops) {
    const spec::Op& declared = DeclarationOf(*op, subject);
    for (const internal::TableRow& row : op->rows) {
      if (!selector.Covers(row)) continue;
      text += ToText(answers.emplace_back(Ask(*op, row, declared, numel)));
    }
  }
  THAW_CHECK(!answers.empty(), "no kernel for ", selector, "; ", ops[0]->full_name, " has ",
             DescribeKernels(*ops[0]));
  if (!options.json_path.empty()) {
    ReportFile(options.json_path).Write(check::WriteDocument([&](check::JsonField json) {
      TransferList(json["routes"], answers, WriteAnswer);
    }));
  }
  Print(text);
  return kAllWell;
}

}  // namespace

Verb ExplainVerb() {
  const auto options = std::make_shared<ExplainOptions>();
  return {
      .name = "explain",
      .summary = "Say which kernel a call takes, and which rule chose it",
      .details =
          "It follows THAW_ROUTES, THAW_ROUTES_FILE and THAW_ISA, as a program would.\n\n"
          "Example: thaw explain log2:cpu:float32 --routes 'log2=native@4096' --numel 100",
      .flags =
          {Operand("OP", "[namespace/]op[:backend[:dtype]], or '*' for every op", options->op),
           FilesOperand(options->files), BackendFlag(options->backend), DtypeFlag(options->dtype),
           NumberFlag("--numel", "The elements of the call's largest tensor; without it, very many",
                      options->numel),
           TextFlag("--routes", "RULES", "Rules to try, over those of the environment",
                    options->routes),
           TextFlag("--routes-file", "PATH", "A routes file to try, in place of THAW_ROUTES_FILE",
                    options->routes_file),
           OutputFlag("--json", "Also write the answers to this file", options->json_path)},
      .run = [options] { return RunExplain(build::LoadSubject(options->files), *options); }};
}

}  // namespace thaw::cli
