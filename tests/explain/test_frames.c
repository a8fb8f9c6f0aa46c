#include "model/stack.h"
#include "support/check.h"

static bool function_is(const char *function, FrameKind kind)
{
    return frame_names_are((FrameNames){.function = function}, kind);
}

TEST(a_template_is_known_by_its_name_and_not_its_return_type)
{
    CHECK(function_is("void std::sort<int*>(int*, int*)", FRAME_RUNTIME));
    CHECK(function_is("unsigned long* std::copy<long*, long*>(long*)", FRAME_RUNTIME));
    CHECK(function_is("std::ostream& std::operator<< <char>(std::ostream&)", FRAME_RUNTIME));
    CHECK(!function_is("std::vector<int, std::allocator<int> > load<int>(int)", FRAME_RUNTIME));
    CHECK(function_is("int cl::Kernel::setArg<float>(unsigned int, float)", FRAME_BINDINGS));
    CHECK(!function_is("cl::Buffer upload<float>(float const*)", FRAME_BINDINGS));
}

TEST(a_space_in_a_name_is_no_return_type)
{
    CHECK(function_is("operator new[](unsigned long)", FRAME_ALLOCATOR));
    CHECK(function_is("(below main)", FRAME_BOTTOM));
    CHECK(function_is("std::vector<int, std::allocator<int> >::reserve(long)", FRAME_RUNTIME));
    CHECK(!function_is(NULL, FRAME_RUNTIME));
}
