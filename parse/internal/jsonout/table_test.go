package jsonout

import (
	"testing"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
)

func TestEveryInvisibleCharacterIsEscaped(t *testing.T) {
	table, b := NewTable([]string{"a"}), new(record.Batch)
	for r := rune(0); r <= utf8.MaxRune; r += 1 + r>>16*101 {
		b.Reset(utf8.AppendRune(nil, r), 1)
		b.Add(0, 0, len(b.Raw), 0)
		b.Rows = append(b.Rows, record.Row{End: uint32(len(b.Raw)), Next: uint32(len(b.Raw))})
		if got, _ := table.Append(nil, b, 0, 1); string(got) != `{"a":`+string(appendString(nil, b.Raw))+"}\n" {
			t.Fatalf("%U became %q", r, got)
		}
	}
}
