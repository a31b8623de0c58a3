#include "plugin/parse/chevrons.h"

#include <gtest/gtest.h>

namespace warplint {
namespace {

TEST(Chevrons, AreJoinedInLaunches) {
  for (auto [before, after] : {
           std::pair{"k << <1, n >> 5 >> > (p);", "k <<< 1, n >> 5 >>>  (p);"},
           {"k<<<1, size<int> >> >(p);", "k<<<1, size<int> >>> (p);"},
           {"k< < <f<A<B<C> > >(1), 1'0> > >(p), j<<<1, 1> >>();\r\n",
            "k<<<  f<A<B<C> > >(1), 1'0>>>  (p), j<<<1, 1>>> ();\r\n"},
           {"#define L(g) << <g, 1>> >\nA<B<C<D> > > x;",
            "#define L(g) <<< g, 1>>> \nA<B<C<D> > > x;"},
       })
    EXPECT_EQ(joinChevrons(before), after);
}

TEST(Chevrons, StayElsewhere) {
  for (const char *text : {"friend S &operator<< <T>(S &, A<B<C<T> > >);", "puts(\"<< <a>> >\");",
                           "// k << <1, 1>> >()", "k<<<1, 1>>>(A<B<C<D> > >()); A<B<C<D> > > x;",
                           "R\"(\" << < )\"", "<<<) >> >"})
    EXPECT_EQ(joinChevrons(text), std::nullopt) << text;
}

} // namespace
} // namespace warplint
