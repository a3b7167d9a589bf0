package compare

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// spelled returns all of a value's fragments, its unmarked ones, and all with the marked ones in brackets.
func spelled(fragments []fragment) (whole, common, shown string) {
	for _, p := range fragments {
		if whole += string(p.text); p.marked {
			shown += "[" + string(p.text) + "]"
		} else {
			common, shown = common+string(p.text), shown+string(p.text)
		}
	}
	return whole, common, shown
}

func TestMarksLeaveTheSameTextOnBothSides(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := func(most int) (s string) {
		for range 1 + random.IntN(most) {
			s += []string{"a", "b", "é", "è", " ", ",", `"`, "\n"}[random.IntN(8)]
		}
		return s
	}
	for range 5000 {
		expected := text(9)
		quoted := `"` + strings.ReplaceAll(expected, `"`, `""`) + `"`
		cut, _, _ := strings.Cut(quoted, ",")
		got := []string{quoted, cut, quoted + text(3), text(3) + expected, expected + text(3), text(9)}[random.IntN(6)]
		var d, ends, general cellDiff
		d.diff([]byte(expected), []byte(got))
		left, leftCommon, _ := spelled(d.expected)
		if right, rightCommon, _ := spelled(d.got); left != expected || right != got || leftCommon != rightCommon {
			t.Fatalf("%q and %q: got %+v", expected, got, d)
		}
		if ends.markEnds([]byte(expected), []byte(got)) {
			general.generalDiff([]byte(expected), []byte(got))
			_, _, quick := spelled(ends.got)
			if _, _, want := spelled(general.got); quick != want {
				t.Fatalf("%q and %q: got %q, want %q", expected, got, quick, want)
			}
		}
	}
}
