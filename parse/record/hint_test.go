package record

import "testing"

func TestHintOffersNothingThatIsGiven(t *testing.T) {
	given := func(s Setting) bool { return s.Option == OptRejects || s.Option == OptTrim }
	for _, c := range []struct {
		hint Hint
		want string
	}{
		{Hintf("mend 100%% of line %d, or use %v, or add %v", 7, OptRejects.To("FILE"), OptPad), "mend 100% of line 7, or add Pad"},
		{Hintf("add %v %v", OptTrim, OptPad), "add Trim Pad"},
		{Hintf("rename it, or leave out %v", OptTrim), "rename it, or leave out Trim"},
		{Hintf("rename %s", "a, or b"), "rename a, or b"},
		{Hintf("add %v, or %v", OptTrim, OptRejects), ""},
	} {
		if got, ok := c.hint.Without(given); got.String() != c.want || ok != (c.want != "") {
			t.Errorf("%s became %q (%v), want %q", c.hint, got, ok, c.want)
		}
	}
}
