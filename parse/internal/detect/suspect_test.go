package detect

import (
	"math/rand/v2"
	"testing"

	"github.com/flatiron/flatiron/parse/scan"
)

func TestMarkedNumbersAreThoseOfEachLine(t *testing.T) {
	const chars = "aZ_é ,09"
	random := rand.New(rand.NewPCG(1, 1))
	var numbers scan.Numbers
	for range 5000 {
		text := []byte("1\n")
		start := len(text)
		for range random.IntN(12) {
			text = append(text, chars[random.IntN(len(chars))])
		}
		numbers.Find(append(text, "\n2"...))
		if got := numbers.Early(uint32(start), uint32(len(text))); got != hasNumber(text[start:]) {
			t.Fatalf("%q has a number: %v", text[start:], got)
		}
	}
}
