package parse_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

func TestXMLRefusesWhatItCannotHold(t *testing.T) {
	for _, c := range []struct {
		name, value string
		column      int64
		want        error
	}{
		{"NUL", "a\x00", 4, record.ErrUnwritable},
		{"after an escape", "\"a\"\"\x1B\"", 7, record.ErrUnwritable},
		{"noncharacter", "é\uFFFF", 4, record.ErrUnwritable},
		{"Latin-1", "caf\xE9", 6, record.ErrEncoding},
	} {
		t.Run(c.name, func(t *testing.T) {
			open := func() *parse.Reader {
				r, err := parse.Open(t.Context(), strings.NewReader("id,x\n1,fine\n2,"+c.value+"\n"), parse.Options{})
				if err != nil {
					t.Fatal(err)
				}
				return r
			}
			var out strings.Builder
			r := open()
			for _, err := range []error{parse.WriteXML(t.Context(), &out, r, r.Names(), parse.XMLOptions{}), parse.Check(t.Context(), open())} {
				if placed, ok := errors.AsType[*record.Error](err); !ok || !errors.Is(err, c.want) || placed.Line != 3 || placed.Column != c.column {
					t.Errorf("got %v, want 3:%d: %v", err, c.column, c.want)
				}
			}
			if !strings.HasSuffix(out.String(), "<x>fine</x>\n  </Record>\n") {
				t.Errorf("the output should stop after the last good record, with the root open: %s", &out)
			}
		})
	}
}

func TestLongNamesComeInPieces(t *testing.T) {
	name := strings.Repeat("n", 5000)
	r, err := parse.Open(t.Context(), strings.NewReader(strings.Repeat("1\n", 1000)), parse.Options{Fields: []string{name}})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := parse.WriteXML(t.Context(), &out, r, r.Names(), parse.XMLOptions{Compact: true}); err != nil {
		t.Fatal(err)
	}
	want := `<?xml version="1.0" encoding="utf-8"?><Records>` + strings.Repeat("<Record><"+name+">1</"+name+"></Record>", 1000) + "</Records>\n"
	if out.String() != want {
		t.Errorf("got %d bytes, want %d", out.Len(), len(want))
	}
}
