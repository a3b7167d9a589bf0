package record_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/flatiron/flatiron/parse/record"
)

func ExampleAppendJSON() {
	fmt.Printf("%s\n", record.AppendJSON(nil, []byte("5\" \\ Zoë 東京\r\n\x1b\x7f\u202e\U000e0001 caf\xe9")))
	// Output: 5\" \\ Zoë 東京\r\n\u001b\u007f\u202e\udb40\udc01 caf\ufffd
}

func TestJSONReadsBackAndHidesNothing(t *testing.T) {
	alphabet := []string{"x", "!", "#", "[", "]", " ", "~", "seven b", "longer than one whole step", `"`, `\`, "\n", "\x00", "\x1f", "\x7f", "é", "\u00ad", "東", "😀", "\u2028", "\xff"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var text []byte
		for range random.IntN(12) {
			text = append(text, alphabet[random.IntN(len(alphabet))]...)
		}
		value := text[:random.IntN(len(text)+1)]
		escaped, got := string(record.AppendJSON([]byte(`"`), value))+`"`, ""
		if err := json.Unmarshal([]byte(escaped), &got); err != nil || got != string([]rune(string(value))) ||
			strings.ContainsFunc(escaped, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Fatalf("%q became %s: %v", value, escaped, err)
		}
	}
}

func TestVisibleIsGraphic(t *testing.T) {
	for r := range rune(1 << 16) {
		if record.VisibleRunes().Has(uint16(r)) != unicode.IsGraphic(r) {
			t.Fatalf("%U", r)
		}
	}
}
