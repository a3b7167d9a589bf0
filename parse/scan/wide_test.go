package scan

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse/record"
)

// The batch's text ends at its capacity, and the output is followed by sentinels,
// since the race detector misses a wide store that overruns.
func TestWideCopiesWriteWhatPlainOnesWould(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(7, 7))
		requoting := NewRequoting(`"`, "|~|", func(byte) (string, int) { return `"`, 2 })
		for range 1000 {
			columns := 1 + random.IntN(4)
			text := []byte(randomText(random, CSV(), columns))
			var b record.Batch
			New(Table{Dialect: CSV(), Columns: columns}).Scan(&b, text[:len(text):len(text)], len(text), true)

			pattern := Template{Qualified: Frame{Before: "<<", After: ">"}, Null: Frame{Before: "NULL"}, Bare: Frame{Unless: []string{"x"}}}
			pattern.Special.Add("é")
			pattern.Bare.Special.Add("o")
			for range columns {
				pattern.Separators = append(pattern.Separators, strings.Repeat("-", random.IntN(pick(random, 3, 80))))
			}
			var written, requoted []byte
			for i, f := range b.Fields() {
				value, frame, quote := b.Value(f), pattern.Bare, ""
				if f.Flags&record.Qualified != 0 {
					frame, quote = pattern.Qualified, "|~|"
				} else if f.Flags&record.Null != 0 {
					frame = pattern.Null
				}
				if bytes.Contains(value, []byte("é")) || f.Flags == 0 && (string(value) == "x" || bytes.Contains(value, []byte("o"))) {
					written = append(written, '?')
				} else {
					written = append(written, frame.Before+string(value)+frame.After...)
				}
				written, requoted = append(written, pattern.Separators[i%columns]...), append(requoted, quote+string(value)+quote+","...)
				if row := b.Rows[i/columns]; i%columns == columns-1 {
					requoted = append(requoted[:len(requoted)-1], b.Raw[row.End:row.Next]...)
				}
			}

			room := random.IntN(3000)
			storage := bytes.Repeat([]byte{0xA5}, room+2*overrun)
			got, _ := NewFormatter(pattern).Format(storage[:0:room], &b, 0, b.Len(), func(dst []byte, _ record.Field, _ int) ([]byte, bool) {
				return append(dst, '?'), true
			})
			if !bytes.Equal(got, written) || bytes.Count(storage[room:], []byte{0xA5}) != 2*overrun {
				t.Fatalf("formatting %q:\n got %q\nwant %q\nand after it %q", b.Raw, got, written, storage[room:])
			}
			if run, ok := b.Index.(*Run); ok && b.Len() > 0 {
				if got := run.Requote(&b, requoting); !bytes.Equal(got, requoted) {
					t.Fatalf("requoting %q:\n got %q\nwant %q", b.Raw, got, requoted)
				}
			}
		}
	})
}
