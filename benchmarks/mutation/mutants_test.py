"""The mutator makes every edit of its kinds, names each stably, and knows which ops run it."""

import pytest
from mutants import mutants_of

DECLARATIONS = """
ops:
  - func: first(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: unused(x.data)
        native: f(x.data)
  - func: second_(Tensor(a!) x) -> ()
    dispatch:
      CPU:
        native:
          call: g(x.data)
        legacy: f(x.data)
"""


def mutated(body):
    mutants = mutants_of(f"void f(int x[2]) {{{body}}}", DECLARATIONS)
    return {mutant.source.partition("{")[2][:-1] for mutant in mutants}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a1 = 0;", {"a1 = 1;", "a1 = -1;", ";"}),
        ("a = 1e-8F;", {"a = 2e-08F;", "a = 1.001e-08F;", ";"}),
        ("p->a += b * c;", {"p->a -= b * c;", "p->a += b / c;", ";"}),
        ("if (a && b) g(); else h();", {
            "if (a || b) g(); else h();", "if (a && b) ; else h();", "if (a && b) g(); else ;"}),
        ("for (i = a; i < g(n); ++i) {}", {
            "for (i = a + 1; i < g(n); ++i) {}", "for (i = a; i <= g(n); ++i) {}",
            "for (i = a; i < g(n) - 1; ++i) {}", "for (i = a; i < g(n); --i) {}"}),
        ("for (; i > a && b;) {}", {
            "for (; i >= a && b;) {}", "for (; i > a + 1 && b;) {}", "for (; i > a || b;) {}"}),
        ("/* 1 + 2; */ // a < b;\n#pragma unroll 4\n", set()),
    ],
)  # fmt: skip
def test_each_rule_makes_its_edits_and_no_others(body, expected):
    assert mutated(body) == expected


def test_ids_are_distinct_and_outlast_other_edits():
    def ids(source):
        return [mutant.id for mutant in mutants_of(source, DECLARATIONS)]

    assert ids("void f() {\n  h();\n  h();\n}") == ["f: h(); => ;", "f: h(); => ; #2"]
    assert ids("int n;\n\nvoid f() {\n\th();  // Why.\n}") == ["f: h(); => ;"]


def test_a_mutant_belongs_to_the_ops_whose_native_side_reaches_it():
    source = """
        struct s { int a[4]; };
        static void leaf() { leaf(); }
        void unused() { leaf(); }
        void g() { leaf(); }
        void f() { g(); }
    """
    ops = {each.id.partition(":")[0]: each.ops for each in mutants_of(source, DECLARATIONS)}
    assert ops == {"leaf": ("first", "second_"), "g": ("first", "second_"), "f": ("first",)}
