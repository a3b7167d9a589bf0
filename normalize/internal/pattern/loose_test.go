package pattern

import (
	"math/rand/v2"
	"testing"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
)

func TestLooseShortcutGivesWhatThePatternGives(t *testing.T) {
	random, found := rand.New(rand.NewPCG(1, 1)), 0
	for _, quote := range []string{`"`, "þ", "|~|", "##", "| "} {
		for _, escape := range []dialect.Escape{{}, {Doubled: true}, {Char: `\`}, {Doubled: true, Char: "¬"}} {
			for _, delimiter := range []string{",", "\t"} {
				f := Loose(scan.Dialect{Delimiter: delimiter, Quote: quote, Escape: escape}, random.IntN(2) == 0)
				parts := []string{quote, quote, quote, quote, quote[:1], delimiter, "a", "é", " ", "\t", "\r", "\n", `\`, "¬"}
				for range 2000 {
					text := []byte(quote)[:random.IntN(2)*len(quote)]
					for range random.IntN(8) {
						text = append(text, parts[random.IntN(len(parts))]...)
					}
					got, want := f.Match(text), f.matchPattern(text)
					if got != want {
						t.Fatalf("%q in %+v: got %+v, want %+v", text, f.dialect, got, want)
					}
					if got.Stray.Found {
						found++
					}
				}
			}
		}
	}
	if found < 5000 {
		t.Errorf("only %d texts had a stray", found)
	}
}
