package parse

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
)

func TestTaggedLinesHaveTheFieldsThatTheWalkerFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, d := range []scan.Dialect{
		scan.CSV(),
		{Delimiter: ",", Escape: dialect.Escape{Char: `\`}},
		{Delimiter: ",,", Quote: "|~|"},
		{Delimiter: " ", Quote: `"`, Trim: true},
	} {
		file := &Reader{table: scan.Table{Dialect: d}}
		dealer := &tags{tableSet: &tableSet{file: file}, walker: scan.NewWalker(d)}
		for range 2000 {
			var line []byte
			for range random.IntN(8) {
				line = append(line, []string{"a", ",", ",", " ", `"`, `\`, "|~|", "\r"}[random.IntN(8)]...)
			}
			line = append(bytes.TrimSuffix(line, []byte(`\`)), "\n"...)
			if _, want := dealer.walker.Measure(line, 0); dealer.cut(line, true).fields != want {
				t.Fatalf("%+v: %q has %d fields, want %d", d, line, dealer.cut(line, true).fields, want)
			}
		}
	}
}
