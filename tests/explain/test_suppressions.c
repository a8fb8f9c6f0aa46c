#include "present/explain/explain.h"
#include "support/check.h"
#include "support/leak_reports.h"

static const char *suppressions(MadeLog *made)
{
    return test_keep(explanation_suppressions(made_explanation(made), "out").text);
}

static const char *pattern(const char *function, const char *module)
{
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(ReportFrame));
    const ReportFrame frame = {.function = function, .module = module};
    g_array_append_val(frames, frame);
    return test_keep(pattern_of_frame(frames, 0));
}

TEST(patterns_match_mangled_names)
{
    CHECK_STR(pattern("dlopen@@GLIBC_2.34", NULL), "fun:dlopen@@GLIBC_2.34");
    CHECK_STR(pattern("operator new[](unsigned long)", NULL), "fun:_Zna*");
    CHECK_STR(pattern("llvm::sys::Remove(llvm::StringRef) const", NULL), "fun:_*6Remove*");
    CHECK_STR(pattern("void a::grow<b::c (*)(int)>(int)", NULL), "fun:_*4grow*");
    CHECK_STR(pattern("(anonymous namespace)::load(char)", NULL), "fun:_*4load*");
    CHECK_STR(pattern("name[abi:cxx11](int)", NULL), "fun:_*4name*");
    CHECK_STR(pattern("a::operator()(int)", "liba.so"), "obj:*/liba.so");
    CHECK_STR(pattern("std::allocator<int>::allocator()", "liba.so"), "obj:*/liba.so");
}

TEST(a_hostile_frame_stays_one_harmless_line)
{
    CHECK_STR(pattern("*", "a*\n}\033"), "obj:*/a????");
    CHECK_STR(pattern("} {", NULL), "obj:*");
}

TEST(only_one_time_records_are_suppressed)
{
    g_autoptr(MadeLog) made = made_log(0);
    const Path leaking = {.via = VIA_BUILD, .helpers = 3, .site = 1, .name = "append"};
    made_leak(made, "build", leaking);
    made_record(made, leaking, KIND_REACHABLE, 2);
    made_record(made, (Path){.via = VIA_BUILD, .helpers = 3, .name = "start"}, KIND_DEFINITE, 1);
    made_summary(made);
    CHECK_CONTAINS(suppressions(made), "Memcheck:Leak\n   fun:malloc\n   fun:start\n"
                                       "   obj:*/libcompiler.so\n   obj:*/libcompiler.so\n");
    CHECK_LACKS(suppressions(made), "append");
    CHECK_LACKS(suppressions(made), "...");
}

TEST(a_nameless_stack_is_tied_to_its_kind_and_caller)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, (Path){.via = VIA_DEVICES, .second = true}, KIND_DEFINITE, 1);
    made_summary(made);
    CHECK_CONTAINS(suppressions(made), "match-leak-kinds: reachable\n   fun:malloc\n"
                                       "   obj:*/explain-suppressions\n"
                                       "   obj:*/explain-suppressions\n   fun:main\n}");
    const SuppressionFile written = explanation_suppressions(&made->explanation, "out");
    CHECK_LACKS(test_keep(written.text), "definite");
    CHECK_INT(written.left_out, 1);
}

TEST(nothing_is_written_that_would_hide_another_record)
{
    g_autoptr(MadeLog) made = made_log(0);
    made_record(made, (Path){.via = VIA_LAUNCH}, KIND_REACHABLE, 1);
    made_summary(made);
    CHECK_LACKS(suppressions(made), "fun:main");
}

TEST(what_hangs_on_a_lost_block_is_covered_when_possibly_lost)
{
    g_autoptr(MadeLog) made = made_log(0);
    g_string_append(made->text, "==7== 99 (9 direct, 90 indirect) bytes in 1 blocks are "
                                "definitely lost in loss record 3 of 3\n");
    made_frames(made, (Path){.via = VIA_THREAD, .helpers = 1, .site = 1, .name = "compile"});
    made_summary(made);
    CHECK_CONTAINS(suppressions(made),
                   "match-leak-kinds: indirect,possible\n   ...\n   fun:compile");
}

TEST(none_come_from_another_drivers_log)
{
    g_autoptr(MadeLog) made = made_log(1);
    made_record(made, (Path){.via = VIA_BUILD, .helpers = 1, .name = "call_init"}, KIND_POSSIBLE,
                1);
    made_summary(made);
    CHECK(!explanation_suppressions(made_explanation(made), "out").text);
    CHECK_INT(record_at(made->explanation.report->runs->pdata[0], FIRST_MADE)->finding,
              RECORD_INITIALISER);
}
