package scan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flatiron/flatiron/parse/record"
)

func TestLongerFindsEachColumnsLongestValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		columns, d := 1+random.IntN(pick(random, 4, 20)), pick(random, CSV(), CSV(), backslashed, tilded, Dialect{Delimiter: "##", Newline: "@@"})
		text := []byte(randomText(random, d, columns))
		var b record.Batch
		New(Table{Dialect: d, Columns: columns}).Scan(&b, text, len(text), true)
		run, ok := b.Index.(*Run)
		if !ok {
			continue
		}
		got := make([]uint32, columns)
		want := slices.Clone(got)
		widen := func(longest *uint32, value []byte) { *longest = max(*longest, uint32(len(value))) }
		run.Longer(&b, got, func(column int, value []byte) { widen(&got[column], value) })
		for i, f := range b.Fields() {
			widen(&want[i%columns], b.Value(f))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}
