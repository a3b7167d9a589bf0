package rules

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomPattern(random *rand.Rand, depth int) (pattern string) {
	for range 1 + random.IntN(3) {
		part := pick(random, "a", "ab", "ba,", "é", "K", ",", `\uDCFF`, ".", "[ab]", "^", `\b`)
		if depth > 0 && random.IntN(2) == 0 {
			part = pick(random, "(", "(?:", "(?>", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?(a)") +
				randomPattern(random, depth-1) + pick(random, "", "", "", "|", "|ab") + ")"
		}
		pattern += part + pick(random, "", "", "", "", "?", "*", "+", "+?", "{2}", "{0}")
	}
	return pattern
}

func TestALineThatMatchesHoldsTheRequiredLiteral(t *testing.T) {
	random, matches := rand.New(rand.NewPCG(1, 1)), 0
	for range 3000 {
		find := randomPattern(random, 2)
		rule, err := Compile(find, "")
		if err != nil || rule.required == nil {
			continue
		}
		for range 30 {
			var line strings.Builder
			for range random.IntN(7) {
				line.WriteString(pick(random, "a", "b", "ab", "A", "B", "é", "É", "K", "k", "\u212A", ",", "\xff"))
			}
			if found, _ := rule.pattern.MatchRunes(decodeRunes(nil, []byte(line.String()))); found {
				if matches++; !bytes.Contains([]byte(line.String()), rule.required) {
					t.Fatalf("%s matches %q, which lacks %q", find, line.String(), rule.required)
				}
			}
		}
	}
	if matches < 3000 {
		t.Errorf("only %d lines matched", matches)
	}
}
