package scan_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func TestSplitterHeedsNoQualifier(t *testing.T) {
	text, splitter := []byte(" \"a,b\" ,3\"x\ry,\r\n\"c\""), scan.NewWalker(scan.CSV()).Splitter()
	pieces, next := splitter.Line(nil, text, 0, 10)
	pieces, next = splitter.Line(pieces, text, next, 10)
	var got []string
	for _, p := range pieces {
		got = append(got, fmt.Sprintf("[%s] %d %d %v %v", text[p.Start:p.End], p.QuotesBefore, p.QuotesAfter, splitter.Opens(text, p), splitter.Closes(text, p)))
	}
	want := []string{`[ "a] 0 1 true false`, `[b" ] 1 2 false true`, "[3\"x\ry] 2 3 false false", "[] 3 3 false false", `["c"] 3 5 true true`}
	if !slices.Equal(got, want) || next != len(text) {
		t.Errorf("got %q up to %d, want %q", got, next, want)
	}
	if pieces, next = splitter.Line(nil, text, 0, 2); len(pieces) != 2 || next != -1 {
		t.Errorf("a limit of 2 gives %d pieces and %d", len(pieces), next)
	}
}

// With no qualifier in the text, the pieces of a sound line are its fields.
func TestSplitterCutsWhereTheWalkerDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, d := range []scan.Dialect{
		scan.CSV(), {Delimiter: "||"}, {Delimiter: "¦", Quote: "§", Newline: "¦\n"}, {Delimiter: ",", Escape: dialect.Escape{Char: `\`}},
	} {
		walker, parts := scan.NewWalker(d), []string{d.Delimiter, d.Delimiter, d.Delimiter[:1], "a", "some words", `\`, "¢"}
		for range 500 {
			var text []byte
			for range random.IntN(80) {
				text = append(text, parts[random.IntN(len(parts))]...)
			}
			text = append(text, cmp.Or(d.Newline, "\r\n")+"next\n"...)
			var b record.Batch
			if !walker.First(&b, text, 0) {
				continue
			}
			pieces, next := walker.Splitter().Line(nil, text, 0, 1000)
			sameStart := func(p scan.Piece, f record.Field) bool { return p.Start == int(f.Origin) }
			if next != len(b.Raw) || !slices.EqualFunc(pieces, b.Fields(), sameStart) || pieces[len(pieces)-1].End != int(b.Rows[0].End) {
				t.Fatalf("%q in %+v: got %v up to %d, want %v", text, d, pieces, next, b.Fields())
			}
			if got, want := scan.LastIndex(text, d.Delimiter), bytes.LastIndex(text, []byte(d.Delimiter)); got != want {
				t.Fatalf("%q: the last delimiter is at %d, not %d", text, want, got)
			}
		}
	}
}
